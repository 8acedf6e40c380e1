import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { ApiServer } from "./api-server.ts";
import { makeCertificate } from "./certificates.ts";
import { until } from "./processes.ts";

export interface WebhookOptions {
  /** What comes before /mutate and /validate. */
  url: string;
  /** PEM. */
  ca: string;
  /** CREATE and UPDATE of every namespaced resource unless given. */
  rules?: object[];
  name?: string;
}

const EVERYTHING = { apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], scope: "Namespaced" };

/** Registers a fail-closed mutating and validating webhook, and waits until the API server has both in force. */
export async function registerWebhook(server: ApiServer, options: WebhookOptions) {
  const { url, ca, rules = [{ ...EVERYTHING, operations: ["CREATE", "UPDATE"] }], name = "postern" } = options;
  const paths: string[] = [];

  for (const [kind, route] of [
    ["MutatingWebhookConfiguration", "mutate"],
    ["ValidatingWebhookConfiguration", "validate"],
  ]) {
    const shared = { sideEffects: "None", admissionReviewVersions: ["v1"], failurePolicy: "Fail", timeoutSeconds: 30 };
    const clientConfig = { url: `${url}/${route}`, caBundle: btoa(ca) };
    // The server loads a configuration whole. A match condition that cannot be evaluated fails a marked dry run without
    // any call, and so shows that the real webhook beside it is loaded too, whatever that one's rules and answers are.
    const marker = `${route}-${crypto.randomUUID()}`;
    const sentinel = {
      ...shared,
      name: `${marker}.postern.test`,
      clientConfig,
      rules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["serviceaccounts"], operations: ["CREATE"] }],
      objectSelector: { matchLabels: { marker } },
      matchConditions: [{ name: "fails", expression: "object.absent == 1" }],
    };
    // The options of a CONNECT have no labels, and so match no selector but the empty one.
    const takesConnect = rules.some(({ operations }: any) => operations.includes("CONNECT"));
    const objectSelector = takesConnect ? {} : { matchExpressions: [{ key: "marker", operator: "DoesNotExist" }] };
    const webhooks = [{ ...shared, name: `${route}.postern.test`, clientConfig, rules, objectSelector }, sentinel];
    await server.apply({ apiVersion: "admissionregistration.k8s.io/v1", kind, metadata: { name }, webhooks });

    const probe = { metadata: { name: "probe", labels: { marker } } };
    const send = () => server.request("POST", "/api/v1/namespaces/default/serviceaccounts?dryRun=All", probe);
    await until(`the ${kind}`, async () => (await send()).body.message?.includes("object.absent"));
    paths.push(`/apis/admissionregistration.k8s.io/v1/${kind.toLowerCase()}s/${name}`);
  }
  return { remove: () => Promise.all(paths.map((path) => server.request("DELETE", path))) };
}

/** Serves a fetch handler over TLS from this process, and registers it. */
export async function serveWebhook(server: ApiServer, app: { fetch(request: Request): unknown }, rules?: object[]) {
  const { cert, key, ca } = await makeCertificate();
  const listener = createServer(
    { cert, key, keepAliveTimeout: 0 },
    getRequestListener(app.fetch, { overrideGlobalObjects: false }),
  );
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const { remove } = await registerWebhook(server, { url, ca, rules });
  return {
    url,
    async close() {
      await remove();
      listener.close().closeAllConnections();
    },
  };
}
