import { cpSync } from "node:fs";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { reviewOf } from "../../src/testing/index.ts";
import { projectFrom } from "../support/built-package.ts";
import { makeCertificate } from "../support/certificates.ts";
import { call } from "../support/https.ts";
import { pod } from "../support/objects.ts";
import { startWorkerd } from "../support/workerd.ts";

const TOKEN = "swordfish-0123456789";
const project = await projectFrom("examples/worker");
afterAll(project.remove);

test("a Worker runs Kyverno's and Gatekeeper's policies", async () => {
  cpSync("test/e2e/fixtures/engines/policies", `${project.folder}/policies`, { recursive: true });
  await project.postern(["bundle"]);
  const certificate = await makeCertificate();
  const workerd = await startWorkerd(project.folder, { certificate, variables: { STAGING_TOKEN: TOKEN } });
  onTestFinished(() => void workerd.stop());
  const messageFor = async (object) => {
    const options = { ca: certificate.ca, body: reviewOf(object), headers: { authorization: `Bearer ${TOKEN}` } };
    return (await call(workerd.port, "/clusters/staging/validate", options)).json.response.status?.message;
  };

  const containers = [{ name: "web", image: "web:1", securityContext: { capabilities: { add: ["SYS_ADMIN"] } } }];
  expect(await messageFor(pod())).toBeUndefined();
  expect(await messageFor(pod({ hostPID: true }))).toContain("Policy no-host-namespaces failed");
  expect(await messageFor(pod({ containers }))).toContain("[few-capabilities] containers must not add SYS_ADMIN");
});
