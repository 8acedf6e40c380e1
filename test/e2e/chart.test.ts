import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseConfig } from "../../src/config/parse.ts";
import { BUILT_IN } from "../../src/config/plugins.ts";
import { parseKindName } from "../../src/kube/objects.ts";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { installChart, renderChart } from "../support/chart.ts";
import { postern } from "../support/cli.ts";

const RESTRICTED = {
  apiVersion: "v1",
  kind: "Namespace",
  metadata: {
    name: "postern",
    labels: { "pod-security.kubernetes.io/enforce": "restricted", "pod-security.kubernetes.io/warn": "restricted" },
  },
};

const EVERYTHING = {
  image: { tag: `sha256:${"0".repeat(64)}`, pullSecrets: ["pull"] },
  config: { plugins: ["koordinator", { use: "fluid" }], server: { logAllowed: true } },
  pluginFiles: { "own.js": "  export default { name: 'own' };\n" },
  policies: { "namespace.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n" },
  policyConfigMaps: ["more.policies"],
  rbac: { reads: [{ apiGroup: "", resources: ["configmaps"] }], authorizer: true },
  registration: { failurePolicy: "Ignore", exemptNamespaces: ["infra"], annotations: { owner: "platform" } },
  tls: { source: "secret", secretName: "own", ca: "PEM" },
  autoscaling: { enabled: true },
  priorityClassName: "system-cluster-critical",
  nodeSelector: { pool: "system" },
  tolerations: [{ operator: "Exists" }],
  podLabels: { team: "platform" },
  podAnnotations: { owner: "platform" },
  env: [{ name: "A", value: "b" }],
  volumes: [{ name: "more", emptyDir: {} }],
  volumeMounts: [{ name: "more", mountPath: "/more" }],
};

const VARIANTS = [
  { name: "the defaults", values: {} },
  { name: "most values set", values: EVERYTHING },
];

const REQUIRED_OPTIONS = {
  immutable: { kinds: ["v1/ConfigMap"], paths: ["data"] },
  "pod-security": { level: "baseline" },
  "verify-images": { rules: [{ images: ["registry.example/*"], publicKeys: [{ file: "cosign.pub" }] }] },
};

const ofKind = (objects, kind) => objects.find((object) => object.kind === kind);

/** Pod Security only warns about a Deployment: it enforces on the Pods. */
function podOf(objects) {
  const { metadata, spec } = ofKind(objects, "Deployment").spec.template;
  return { apiVersion: "v1", kind: "Pod", metadata: { ...metadata, name: "postern", namespace: "postern" }, spec };
}

async function check(values) {
  const objects = await renderChart(values);
  const files = {
    "namespace.json": RESTRICTED,
    "chart.json": { apiVersion: "v1", kind: "List", items: [...objects, podOf(objects)] },
  };
  return postern(["check", "--resources", "namespace.json", "chart.json"], { files });
}

test.each(VARIANTS)("passes postern check under restricted Pod Security with $name", async ({ values }) => {
  expect(await check(values)).toMatchObject({ code: 0, stdout: expect.not.stringContaining("PodSecurity") });
});

test("does not pass with host networking", async () => {
  expect(await check({ hostNetwork: true })).toMatchObject({ code: 1, stdout: expect.stringMatching(/host/i) });
});

test.each(VARIANTS)("writes a valid postern.yaml with $name", async ({ values }) => {
  const { data } = (await renderChart(values)).find(({ metadata }) => metadata.name === "postern-config");

  const { config } = parseConfig(data["postern.yaml"], "postern.yaml");

  expect(config).toMatchObject({ ...values.config, reader: { inCluster: true }, registration: { manage: true } });
  expect(data).toMatchObject(values.pluginFiles ?? {});
});

test.each(Object.entries(BUILT_IN))("lets %s read what it declares, and no more", async (name, exported) => {
  const make = (await import("../../src/plugins/index.ts"))[exported];
  const declared = [make(REQUIRED_OPTIONS[name])].flat().flatMap(({ reads = [] }) => reads);
  const wanted = ["v1/Namespace", ...declared].map(parseKindName).map(({ group, kind }) => {
    return `${group}/${kind.toLowerCase()}${kind.endsWith("s") ? "es" : "s"}`;
  });

  const { rules } = ofKind(await renderChart({ config: { plugins: [name] } }), "ClusterRole");

  const general = rules.filter(({ resourceNames }) => !resourceNames);
  const granted = general.flatMap(({ apiGroups, resources }) =>
    resources.map((resource) => `${apiGroups}/${resource}`),
  );
  expect(new Set(granted)).toEqual(new Set(wanted));
  expect(new Set(general.map(({ verbs }) => verbs.join()))).toEqual(new Set(["get,list,watch"]));
});

test("lets verify-images read its pull secret, and no other Secret of that namespace", async () => {
  const options = { ...REQUIRED_OPTIONS["verify-images"], pullSecret: { namespace: "shop", name: "registry" } };

  const objects = await renderChart({ config: { plugins: [{ use: "verify-images", options }] } });

  const [role, binding] = objects.filter(({ metadata }) => metadata.namespace === "shop");
  expect(role.rules).toEqual([
    { apiGroups: [""], resources: ["secrets"], resourceNames: ["registry"], verbs: ["get", "list", "watch"] },
  ]);
  expect(binding).toMatchObject({ roleRef: { name: role.metadata.name }, subjects: [{ name: "postern" }] });
});

test("replaces the Pods for a change of configuration, but not of policies", async () => {
  const variants = [{}, { policies: { "a.yaml": "" } }, { config: { modes: { a: "warn" } } }];

  const [usual, policies, config] = (await Promise.all(variants.map(renderChart))).map(podOf);

  expect(policies).toEqual(usual);
  expect(config).not.toEqual(usual);
});

test("takes a postern.yaml as text, under `config` and without its resources", async () => {
  const configFile = "version: 1\nresources: [policies]\nplugins: [koordinator]\nmodes: {a: warn, b: warn}\n";

  const fromFile = await renderChart({ configFile, config: { modes: { b: "audit" } } });

  expect(fromFile).toEqual(
    await renderChart({ config: { plugins: ["koordinator"], modes: { a: "warn", b: "audit" } } }),
  );
});

test("wires cert-manager and the ServiceMonitor to the rest", async () => {
  const tls = { source: "cert-manager", issuerRef: { name: "ca" } };

  const objects = await renderChart({ tls, serviceMonitor: { enabled: true } });

  const { secretName, dnsNames } = ofKind(objects, "Certificate").spec;
  expect(dnsNames).toEqual(["postern.postern.svc"]);
  expect(podOf(objects).spec.volumes).toContainEqual({ name: "tls", secret: { secretName } });
  expect(ofKind(objects, "MutatingWebhookConfiguration").metadata.annotations).toEqual({
    "cert-manager.io/inject-ca-from": "postern/postern",
  });
  expect(ofKind(objects, "Role")).toBeUndefined();
  expect(ofKind(objects, "Service").metadata.labels).toMatchObject(
    ofKind(objects, "ServiceMonitor").spec.selector.matchLabels,
  );
});

test.each([
  { values: { replica: 3 }, says: "replica" },
  { values: { registration: { failurePolicy: "fail" } }, says: "failurePolicy" },
  { values: { policies: { "rules.txt": "" } }, says: "rules.txt" },
  { values: { tls: { source: "cert-manager" } }, says: "needs tls.issuerRef.name" },
  { values: { tls: { source: "secret", secretName: "own" } }, says: "needs tls.ca" },
  { values: { configFile: "plugins: [" }, says: "configFile: " },
  { values: { config: { registration: {} } }, says: "config.registration cannot be set" },
])("refuses bad values, naming $says", async ({ values, says }) => {
  await expect(renderChart(values)).rejects.toThrow(says);
});

describe("a real API server", () => {
  let server: ApiServer;
  beforeAll(async () => {
    server = await startApiServer({ version: "1.31" });
    await server.apply(RESTRICTED);
  });
  afterAll(() => server?.stop());

  test.each(VARIANTS)("accepts the chart, and its Pod without a warning, with $name", async ({ values }) => {
    await installChart(server, values);

    const pod = podOf(await renderChart(values));
    const { status, headers } = await server.request("POST", "/api/v1/namespaces/postern/pods?dryRun=All", pod);

    expect({ status, warning: headers.warning }).toEqual({ status: 201 });
  });
});
