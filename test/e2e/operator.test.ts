import { afterAll, describe, vi } from "vitest";
import { serve } from "../../adapters/node/index.ts";
import { readResources } from "../../adapters/testing/index.ts";
import { webhook } from "../../examples/operator/webhook.ts";
import { startApiServer } from "../support/api-server.ts";
import { makeCertificate } from "../support/certificates.ts";
import { startProcess } from "../support/processes.ts";
import { kubeProgram } from "../support/programs.ts";

const [server, tls] = await Promise.all([startApiServer(), makeCertificate()]);
const listening = await serve(webhook, { host: "127.0.0.1", port: 0, tls });
let controllers;
afterAll(async () => {
  vi.unstubAllEnvs();
  await Promise.all([controllers?.stop(), server.stop()]);
  await listening.close();
});

// No Service leads anywhere in a cluster without nodes.
const resources: any[] = structuredClone(readResources("examples/operator/deploy"));
for (const hook of resources.flatMap(({ webhooks = [] }) => webhooks)) {
  const url = `https://127.0.0.1:${listening.port}${hook.clientConfig.service.path}`;
  hook.clientConfig = { url, caBundle: btoa(tls.ca) };
}
await server.apply(...resources.filter(({ kind }) => kind === "Namespace"), ...resources);

// Only now, as the garbage collector looks for new kinds just twice a minute.
controllers = startProcess(kubeProgram("kube-controller-manager"), [
  `--kubeconfig=${server.kubeconfig}`,
  "--controllers=garbagecollector,namespace,serviceaccount",
  "--secure-port=0",
  "--leader-elect=false",
]);
vi.stubEnv("TEST_KUBECONFIG", server.kubeconfig);

describe("examples/operator, on a real API server", async () => {
  await import("../../examples/operator/operator.test.ts");
});
