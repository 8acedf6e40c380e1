import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, onTestFinished, test } from "vitest";
import { startApiServer } from "../support/api-server.ts";
import { projectFrom } from "../support/built-package.ts";
import { followGuide } from "../support/guide.ts";
import { freePorts } from "../support/processes.ts";
import { deployChart } from "../support/replicas.ts";

let project;

beforeAll(async () => {
  project = await projectFrom(undefined, { packed: true, devDependencies: ["vitest"] });
  chmodSync(project.bin, 0o755);
});
afterAll(() => project?.remove());

async function cluster(flags: string[] = []) {
  const server = await startApiServer({ flags });
  onTestFinished(server.stop);
  return server;
}

test("check a repository", async () => {
  const env = { GIT_AUTHOR_NAME: "test", GIT_COMMITTER_NAME: "test", EMAIL: "test@example.com" };

  await followGuide("docs/ci.md", { project, env });
});

test("test an operator", () => followGuide("docs/testing.md", { project }));

test("run the webhook", async () => {
  const server = await cluster();

  await followGuide("docs/webhook.md", {
    project,
    env: { KUBECONFIG: server.kubeconfig, IMAGE: "postern" },
    // scripts/check-image.sh builds the image. This cluster has no kubelet to run one.
    edit: (code) => code.replace(/^docker .*/, ""),
    async after(code) {
      if (!code.startsWith("helm install")) return;
      const deployment = await deployChart(server, {}, project);
      onTestFinished(deployment.close);
      await deployment.startReplica();
    },
  });
});

test("run at the edge", async () => {
  const [port] = await freePorts(1);
  const env: Record<string, string> = {};

  await followGuide("docs/edge.md", {
    project,
    env,
    edit: (code) => code.replaceAll(":8443", `:${port}`),
    async after(code, folder) {
      if (!code.includes("> token")) return;
      for (const file of ["admission.yaml", "kubeconfig"].map((name) => join(folder, name))) {
        writeFileSync(file, readFileSync(file, "utf8").replaceAll("/etc/kubernetes/postern", folder));
      }
      env.KUBECONFIG = (await cluster([`--admission-control-config-file=${folder}/admission.yaml`])).kubeconfig;
    },
  });
});
