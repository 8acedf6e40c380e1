import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { projectFrom } from "../support/built-package.ts";
import { run } from "../support/processes.ts";
import { program } from "../support/programs.ts";

const project = await projectFrom();
afterAll(project.remove);

// It must also end by itself, so closing the cluster leaves nothing open.
const SCRIPT = `
  import { startCluster } from "postern/testing/node";

  const cluster = await startCluster();
  const trust = globalThis.Deno ? { client: Deno.createHttpClient({ caCerts: [cluster.ca] }) } : { tls: { ca: cluster.ca } };
  const headers = { authorization: "Bearer " + cluster.token, "content-type": "application/json" };
  const call = (path, init) => fetch(cluster.url + "/api/v1/namespaces" + path, { ...trust, headers, ...init });

  await (await call("", { method: "POST", body: JSON.stringify({ metadata: { name: "shop" } }) })).text();
  const watch = await call("?watch=1&fieldSelector=metadata.name=shop");
  await (await call("/shop", { method: "DELETE" })).text();
  await cluster.settle();
  cluster.breakWatches();
  const types = (await watch.text()).trim().split("\\n").map((line) => JSON.parse(line).type);
  console.log(types[0], types.at(-1));
  await cluster.close();`;

test.each([
  { name: "deno", flags: ["run", "--node-modules-dir=manual", "--allow-all"] },
  { name: "bun", flags: [] },
])("the fetch of $name writes to a listening cluster, and watches it", async ({ name, flags }) => {
  writeFileSync(join(project.folder, "main.js"), SCRIPT);

  const { code, stdout, stderr } = await run(program(name), [...flags, "main.js"], { cwd: project.folder });

  expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: "ADDED DELETED\n" });
});
