import { afterAll, expect, test } from "vitest";
import { projectFrom } from "../support/built-package.ts";
import { run } from "../support/processes.ts";
import { kubeProgram, program } from "../support/programs.ts";

const project = await projectFrom();
afterAll(project.remove);

function withWorkloads(script: string) {
  const env = { ...process.env, HOME: project.folder, HELM: program("helm"), K: kubeProgram("kubectl") };
  const args = [project.bin, "api", "--kubernetes-version=1.34", "--workloads", "--", "sh", "-ec", script];
  return run(process.execPath, args, { cwd: project.folder, env });
}

test("helm waits for a chart, upgrades it and tests it, and kubectl undoes the rollout", async () => {
  const { code, stdout, stderr } = await withWorkloads(`
    "$HELM" create shop
    "$HELM" install shop ./shop --wait --timeout 60s --set service.type=LoadBalancer
    "$HELM" upgrade shop ./shop --wait --timeout 60s --set replicaCount=3,image.tag=2
    "$HELM" test shop
    "$K" rollout undo deployment/shop
    "$K" rollout status deployment/shop --timeout 60s
    "$K" get deployments --no-headers -o wide`);

  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/successfully rolled out\nshop +3\/3 .* nginx:1\./);
});

test("a rollout whose Pods are refused fails at once, with the reason", async () => {
  const { code, stderr } = await withWorkloads(`
    "$K" create quota none --hard pods=0
    "$K" create deployment web --image images.example/web:1
    "$K" rollout status deployment/web --timeout 60s`);

  expect(code).toBe(1);
  expect(stderr).toMatch(/^postern: replicasets.apps default\/web-\w+: .*exceeded quota: none/m);
  expect(stderr).toContain("exceeded its progress deadline");
});
