// A real API server enforces Kyverno's and Gatekeeper's policies through `postern serve`, under its own registration.
import { afterAll, beforeAll, expect, test } from "vitest";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { projectFrom } from "../support/built-package.ts";
import { writeCertificate } from "../support/certificates.ts";
import { workload } from "../support/foreign-policies.ts";
import { pod } from "../support/objects.ts";
import { type Background, startProcess, until } from "../support/processes.ts";

const project = await projectFrom("test/e2e/fixtures/engines");
let server: ApiServer;
let postern: Background;

const adding = (name, container = "web") => [
  { name: container, image: "web:1", securityContext: { capabilities: { add: [name] } } },
];

async function create(object, query = "?dryRun=All") {
  const { apiVersion, kind, metadata } = object;
  const path = `/${kind === "Pod" ? "api" : "apis"}/${apiVersion}/namespaces/${metadata.namespace ?? "default"}`;
  return (await server.request("POST", `${path}/${kind.toLowerCase()}s${query}`, object)).body;
}

beforeAll(async () => {
  await writeCertificate(project.folder);
  const args = ["serve", "--host=127.0.0.1", "--port=0", "--tls-cert=tls.crt", "--tls-key=tls.key"];
  postern = startProcess(process.execPath, [project.bin, ...args], { cwd: project.folder });
  server = await startApiServer();
  const url = await until("a URL", () => /"url":"(.*?)"/.exec(postern.output())?.[1]);
  await server.kubectl(["apply", "-f", "-"], await project.postern(["webhooks", "--url", url, "--ca=ca.crt"]));
  await until("the mutating webhook", async () => (await create(pod())).spec?.securityContext.seccompProfile);
  await until("the validating webhook", async () => (await create(pod({ hostPID: true }))).code === 403);
});
afterAll(async () => {
  await Promise.all([postern?.stop(), server?.stop()]);
  project.remove();
});

test.each([
  [
    "a Pod in the node's PID namespace",
    pod({ hostPID: true }),
    "Policy no-host-namespaces failed: Pods must not share",
  ],
  ["a Deployment of such Pods", workload("Deployment", { hostPID: true }), "Policy no-host-namespaces failed"],
  ["a CronJob of such Pods", workload("CronJob", { hostNetwork: true }), "Policy no-host-namespaces failed"],
  [
    "a Pod that adds a capability",
    pod({ containers: adding("SYS_ADMIN") }),
    "[few-capabilities] containers must not add SYS_ADMIN",
  ],
])("refuses %s", async (_, object, message) => {
  expect(await create(object)).toMatchObject({ code: 403, message: expect.stringContaining(message) });
});

test.each([
  ["a Pod that an exception names", pod({ hostPID: true }, { name: "node-agent" })],
  ["a capability that the parameters allow", pod({ containers: adding("NET_BIND_SERVICE") })],
  ["any capability in an excluded namespace", pod({ containers: adding("SYS_ADMIN") }, { namespace: "kube-public" })],
])("admits %s", async (_, object) => {
  expect(await create(object)).toMatchObject({ kind: "Pod" });
});

test("mutates a controller's template", async () => {
  const { spec } = await create(workload("Deployment"));
  expect(spec.template.spec.securityContext).toEqual({ seccompProfile: { type: "RuntimeDefault" } });
});

test("refuses a container for debugging that adds a capability", async () => {
  await create(pod({}, { name: "stored" }), "");
  const patch = { spec: { ephemeralContainers: adding("SYS_PTRACE", "debug") } };
  const { body } = await server.request("PATCH", "/api/v1/namespaces/default/pods/stored/ephemeralcontainers", patch);
  expect(body.message).toContain("must not add SYS_PTRACE");
});
