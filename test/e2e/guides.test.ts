import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { startApiServer } from "../support/api-server.ts";
import { packInto } from "../support/built-package.ts";
import { followGuide } from "../support/guide.ts";
import { freePorts, run, startProcess, until } from "../support/processes.ts";
import { program } from "../support/programs.ts";
import { deployChart } from "../support/replicas.ts";

// Each installs from the registry, and one builds an image.
vi.setConfig({ testTimeout: 400_000 });

const scratch = mkdtempSync(join(tmpdir(), "postern-guides-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
const tarball = await packInto(scratch);

async function registry() {
  const [port] = await freePorts(1);
  const host = `127.0.0.1:${port}`;
  const { stop } = startProcess(program("crane"), ["registry", "serve", "--address", host]);
  onTestFinished(async () => void (await stop()));
  await until("the registry", () => fetch(`http://${host}/v2/`));
  return host;
}

/** Unpacks an image from its registry, as a node would. */
async function pull(image: string) {
  const folder = mkdtempSync(join(scratch, "image-"));
  const unpack = 'set -o pipefail; "$0" export "$1" - | tar -x node_modules && "$0" config "$1"';
  const { code, stdout, stderr } = await run("bash", ["-c", unpack, program("crane"), image], { cwd: folder });
  expect(code, stderr).toBe(0);
  const [, script] = JSON.parse(stdout).config.Entrypoint;
  return { folder, bin: join(folder, script) };
}

async function cluster(flags: string[] = []) {
  const server = await startApiServer({ flags });
  onTestFinished(server.stop);
  return server;
}

test("check a repository", async () => {
  const env = { GIT_AUTHOR_NAME: "test", GIT_COMMITTER_NAME: "test", EMAIL: "test@example.com" };

  await followGuide("docs/ci.md", { tarball, env });
});

test("test an operator", () => followGuide("docs/testing.md", { tarball }));

test("run the webhook", async () => {
  const server = await cluster();

  await followGuide("docs/webhook.md", {
    tarball,
    env: { KUBECONFIG: server.kubeconfig, IMAGE: `${await registry()}/postern` },
    // This cluster has no kubelet to run the image that the chart names.
    async after(code) {
      if (!code.startsWith("helm install")) return;
      const { body } = await server.request("GET", "/apis/apps/v1/namespaces/postern/deployments/postern");
      const deployment = await deployChart(server, {}, await pull(body.spec.template.spec.containers[0].image));
      onTestFinished(deployment.close);
      await deployment.startReplica();
    },
  });
});

test("run at the edge", async () => {
  const [port] = await freePorts(1);
  const env: Record<string, string> = {};

  await followGuide("docs/edge.md", {
    tarball,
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
