import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { projectFrom } from "../support/built-package.ts";
import { makeCertificate, makeCertificateUnderIntermediate } from "../support/certificates.ts";
import { run } from "../support/processes.ts";
import { RUNTIMES } from "./runtimes.ts";

const project = await projectFrom();
const serving = await makeCertificateUnderIntermediate();
const server = createServer(serving, (_, response) => response.end("reached"));
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => {
  server.close().closeAllConnections();
  return project.remove();
});

const CLIENT = `import { connect } from "postern/node";
const { url, fetch } = await connect({ kubeconfig: process.argv[2], env: {} });
console.log(await fetch(url, { method: "GET", headers: {} }).then((answer) => answer.text(), () => "refused"));
process.exit();`;
writeFileSync(join(project.folder, "client.mjs"), CLIENT);

for (const [name, { ca }] of Object.entries({ intermediate: serving, other: await makeCertificate() })) {
  const cluster = { server: `https://127.0.0.1:${server.address().port}`, "certificate-authority-data": btoa(ca) };
  const contexts = [{ name: "main", context: { cluster: "c" } }];
  const kubeconfig = { "current-context": "main", contexts, clusters: [{ name: "c", cluster }] };
  writeFileSync(join(project.folder, name), JSON.stringify(kubeconfig));
}

test.each(RUNTIMES)("$name trusts a cluster by its intermediate CA, and by no other", async ({ name, command }) => {
  const [binary, ...flags] = name === "Deno" ? [command[0], "run", "--allow-all"] : command;
  const reach = async (kubeconfig) => {
    const { stdout, stderr } = await run(binary, [...flags, "client.mjs", kubeconfig], { cwd: project.folder });
    return (stdout || stderr).trim();
  };

  expect([await reach("intermediate"), await reach("other")]).toEqual(["reached", "refused"]);
});
