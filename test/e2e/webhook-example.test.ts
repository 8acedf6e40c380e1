import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startApiServer } from "../support/api-server.ts";
import { projectFrom } from "../support/built-package.ts";
import { run, until } from "../support/processes.ts";
import { kubeProgram, program } from "../support/programs.ts";
import { deployChart } from "../support/replicas.ts";

const EXAMPLE = fileURLToPath(new URL("../../examples/webhook", import.meta.url));
const commandsIn = (file) => readFileSync(`${EXAMPLE}/${file}`, "utf8").match(/(?<=```sh\n)[^`]+/g);
const [CHECK, INSTALL, TRY] = commandsIn("README.md");
const PROBE = commandsIn("../../docs/reference/runbook.md").find((command) => command.includes("postern-probe"));

test("the example is checked without a cluster", async () => {
  const project = await projectFrom("examples/webhook");
  onTestFinished(project.remove);

  expect(await project.postern(CHECK.trim().split(" ").slice(2))).toContain("1 admitted");
});

test("the example runs in a cluster, and answers the runbook's probe", async () => {
  const server = await startApiServer();
  onTestFinished(server.stop);
  const PATH = [dirname(program("helm")), dirname(kubeProgram("kubectl")), process.env.PATH].join(delimiter);
  const env = { PATH, HOME: server.directory, KUBECONFIG: server.kubeconfig, IMAGE: "postern" };
  const shell = (commands) => run("sh", ["-ec", commands], { cwd: EXAMPLE, env });
  const unpinned = (namespace) => shell(`kubectl run web --image nginx --namespace ${namespace} --dry-run=server`);

  expect(await shell(INSTALL)).toMatchObject({ code: 0 });
  const deployment = await deployChart(server);
  onTestFinished(deployment.close);
  await deployment.startReplica();
  await until("the probe", async () => (await shell(PROBE)).stderr.includes("Postern is answering"));

  expect((await shell(TRY)).stdout).toMatch(/\nshop$/);
  expect((await unpinned("store")).stderr).toContain("give every image a digest");
  await server.kubectl(["create", "namespace", "sandbox"]);
  expect(await unpinned("sandbox")).toMatchObject({ code: 0 });
});
