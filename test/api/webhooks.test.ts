import { once } from "node:events";
import { createServer } from "node:https";
import { describe, expect, onTestFinished, test } from "vitest";
import { webhookFetch } from "../../adapters/node/index.ts";
import { createApiServer } from "../../src/api/index.ts";
import { createAdmission, createApp } from "../../src/index.ts";
import { makeCertificate } from "../support/certificates.ts";
import { APPLY, CORE, startCluster } from "../support/cluster.ts";
import { definitionOf, INTEGER, struct, versionOf, widget } from "../support/definitions.ts";

const MAPS = `${CORE}/configmaps`;
const MAP = { metadata: { name: "a" } };
const EVERYTHING = { apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"] };

const serviceAt = (path: string) => ({ service: { namespace: "default", name: "hook", path: `/${path}` } });
const patching = (patch: unknown) => ({ patchType: "JSONPatch", patch: btoa(JSON.stringify(patch)) });
const labelling = (key: string) => (request) =>
  patching([{ op: "add", path: "/metadata/labels", value: { ...request.object.metadata.labels, [key]: "1" } }]);

/** One configuration, whose webhooks are named after their paths. */
function registering(phase: string, hooks: Record<string, object>) {
  const webhooks = Object.entries(hooks).map(([path, fields]) => ({
    name: `${path}.example.com`,
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    clientConfig: serviceAt(path),
    rules: [EVERYTHING],
    ...fields,
  }));
  const metadata = { name: "hooks" };
  return { apiVersion: "admissionregistration.k8s.io/v1", kind: `${phase}WebhookConfiguration`, metadata, webhooks };
}

/** By path, `answers` gives a Response, or what a review's response has beside `allowed: true`. */
async function clusterWith(resources: object[], answers: Record<string, (request: any) => any> = {}) {
  const calls = [];
  async function hook(http: Request) {
    const { apiVersion, kind, request } = (await http.json()) as any;
    const path = new URL(http.url).pathname.slice(1);
    calls.push({ path, url: http.url, ...request });
    const answer = await answers[path]?.(request);
    if (answer instanceof Response) return answer;
    return Response.json({ apiVersion, kind, response: { uid: request.uid, allowed: true, ...answer } });
  }
  return { calls, ...(await startCluster({ resources, services: { "default/hook": hook } })) };
}

test("a Postern app is a cluster's webhook, with no port", async () => {
  const plugins = [{ name: "no", match: { kinds: ["v1/ConfigMap"] }, validate: ({ deny }) => deny("not today") }];
  const services = { "default/hook": createApp(await createAdmission({ kubernetesVersion: "1.34", plugins })) };
  const { call } = await startCluster({ resources: [registering("Validating", { validate: {} })], services });

  expect((await call("POST", MAPS, MAP)).body).toMatchObject({
    code: 403,
    message: 'admission webhook "validate.example.com" denied the request: no: not today',
  });
});

describe("a mutating webhook's answer", () => {
  test.each([
    { name: "a bare denial", answer: { allowed: false }, codes: [400, 400] },
    { name: "a denial with a code", answer: { allowed: false, status: { code: 409 } }, codes: [409, 409] },
    { name: "another uid", answer: { uid: "x" }, codes: [500, 201] },
    { name: "allowed as text", answer: { allowed: "true" }, codes: [500, 201] },
    { name: "a patchType alone", answer: { patchType: "JSONPatch" }, codes: [500, 201] },
    { name: "a patch that is no list", answer: patching({}), codes: [500, 201] },
    { name: "an empty patch", answer: patching([]), codes: [201, 201] },
    { name: "a patch that does not apply", answer: patching([{ op: "remove", path: "/a/b" }]), codes: [500, 500] },
    { name: "a mistyped patch", answer: patching([{ op: "add", path: "/data", value: 1 }]), codes: [500, 500] },
  ])("of $name gives $codes under Fail and Ignore", async ({ answer, codes }) => {
    const under = async (failurePolicy: string) => {
      const { call } = await clusterWith([registering("Mutating", { a: { failurePolicy } })], { a: () => answer });
      return (await call("POST", MAPS, MAP)).code;
    };

    expect([await under("Fail"), await under("Ignore")]).toEqual(codes);
  });

  test("is asked for again after a Retry-After, under the same uid", async () => {
    const answers = [new Response("", { status: 429, headers: { "retry-after": "0" } })];
    const { must, calls } = await clusterWith([registering("Mutating", { a: {} })], { a: () => answers.pop() });

    await must("POST", MAPS, MAP);

    expect(calls.map(({ uid }) => uid)).toEqual([calls[0].uid, calls[0].uid]);
  });

  test("that never comes fails at its timeout", async () => {
    const resources = [registering("Mutating", { a: { timeoutSeconds: 1 } })];
    const { call, calls } = await clusterWith(resources, { a: () => new Promise(() => {}) });

    expect((await call("POST", MAPS, MAP)).body.message).toContain("no answer within 1 s");
    expect(calls[0].url).toBe("https://hook.default.svc/a?timeout=1s");
  });
});

test.each([
  { name: "no rules", hook: { rules: [] }, called: false },
  { name: "another resource", hook: { rules: [{ ...EVERYTHING, resources: ["pods"] }] }, called: false },
  { name: "an objectSelector", hook: { objectSelector: { matchLabels: { a: "b" } } }, called: false },
  { name: "a namespaceSelector", hook: { namespaceSelector: { matchLabels: { a: "b" } } }, called: false },
  { name: "a true condition", hook: { matchConditions: [{ name: "a", expression: "request.dryRun" }] }, called: true },
  { name: "a false one", hook: { matchConditions: [{ name: "a", expression: "oldObject != null" }] }, called: false },
  {
    name: "a failing one",
    hook: { matchConditions: [{ name: "a", expression: "object.b == 1" }] },
    called: false,
    code: 403,
  },
])("a webhook with $name is called: $called", async ({ hook, called, code = 201 }) => {
  const { call, calls } = await clusterWith([registering("Validating", { a: hook })]);

  expect((await call("POST", `${MAPS}?dryRun=All`, MAP)).code).toBe(code);
  expect(calls.length > 0).toBe(called);
});

test("mutators run in order, and again if they ask and have missed a change", async () => {
  const again = { reinvocationPolicy: "IfNeeded" };
  const resources = [registering("Mutating", { a: again, b: {}, c: again }), registering("Validating", { d: {} })];
  const { must, calls } = await clusterWith(resources, { a: labelling("a"), b: labelling("b") });

  expect((await must("POST", MAPS, MAP)).metadata.labels).toEqual({ a: "1", b: "1" });
  expect(calls.map(({ path }) => path).join("")).toBe("abcad");
});

test("an injected container gets the defaults of the kind and of a LimitRange", async () => {
  const limits = [{ type: "Container", default: { cpu: "1" } }];
  const range = { apiVersion: "v1", kind: "LimitRange", ...MAP, spec: { limits } };
  const inject = () => patching([{ op: "add", path: "/spec/containers/-", value: { name: "b", image: "b:1" } }]);
  const { must } = await clusterWith([range, registering("Mutating", { inject: {} })], { inject });

  const { spec } = await must("POST", `${CORE}/pods`, { ...MAP, spec: { containers: [{ name: "a", image: "a:1" }] } });

  expect(spec.containers[1]).toMatchObject({ imagePullPolicy: "IfNotPresent", resources: { limits: { cpu: "1" } } });
});

test("validators run side by side, and their warnings outlast a denial", async () => {
  let release: () => void;
  const first = () => new Promise((resolve) => (release = () => resolve({ allowed: false, warnings: ["one"] })));
  const second = () => {
    release();
    return { warnings: ["two"] };
  };
  const { call } = await clusterWith([registering("Validating", { first: {}, second: {} })], { first, second });

  const { code, headers } = await call("POST", MAPS, MAP);

  expect([code, headers.get("warning").split(", ").sort()]).toEqual([400, ['299 - "one"', '299 - "two"']]);
});

test.each([
  { method: "DELETE", path: `${MAPS}/a`, request: { operation: "DELETE", object: null, oldObject: MAP } },
  {
    method: "POST",
    path: `${CORE}/pods/a/exec?command=sh`,
    request: { operation: "CONNECT", object: { command: ["sh"] } },
  },
])("a mutator can refuse a $request.operation", async ({ method, path, request }) => {
  const resources = [{ apiVersion: "v1", kind: "ConfigMap", ...MAP }, registering("Mutating", { a: {} })];
  const { call, calls } = await clusterWith(resources, { a: () => ({ allowed: false, status: { code: 418 } }) });

  expect((await call(method, path)).code).toBe(418);
  expect(calls).toMatchObject([request]);
});

test("the deletion of a collection names no object", async () => {
  const { must, calls } = await clusterWith([
    { apiVersion: "v1", kind: "ConfigMap", ...MAP },
    registering("Validating", { a: {} }),
  ]);

  await must("DELETE", `${MAPS}?fieldSelector=metadata.name=a`);

  expect(calls.map(({ name, oldObject }) => [name, oldObject.metadata.name])).toEqual([[undefined, "a"]]);
});

test("a Service that is not mapped fails the call, but its webhook can be removed", async () => {
  const { call, must } = await startCluster({ resources: [registering("Validating", { a: {} })] });

  expect((await call("POST", MAPS, MAP)).body.message).toContain("map the Service default/hook");
  await must("DELETE", "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/hooks");
  expect((await call("POST", MAPS, MAP)).code).toBe(201);
});

test.each([{ hook: () => {} }, { "default/hook": "127.0.0.1:9443" }])("refuses the services %o", async (services) => {
  await expect(createApiServer({ services } as any)).rejects.toThrow("services");
});

test.each([
  { name: "its own CA", isOwn: true, says: "answered HTTP 418" },
  { name: "another CA", isOwn: false, says: "certificate" },
])("a URL with $name as its caBundle says: $says", async ({ isOwn, says }) => {
  const [own, other] = await Promise.all([makeCertificate(), makeCertificate()]);
  const server = createServer({ cert: own.cert, key: own.key }, (_, response) => response.writeHead(418).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `https://127.0.0.1:${(server.address() as any).port}/a`;
  const clientConfig = { url, caBundle: btoa((isOwn ? own : other).ca) };
  const { call } = await startCluster({
    resources: [registering("Validating", { a: { clientConfig } })],
    webhookFetch,
  });

  expect((await call("POST", MAPS, MAP)).body.message).toContain(says);
});

describe("a conversion webhook", () => {
  const at = (version: string) => `/apis/example.com/${version}/namespaces/default/widgets`;
  const definition = definitionOf(struct({ size: INTEGER }));
  definition.spec.versions.push(versionOf("v2", struct({ count: INTEGER })));
  const webhook = { conversionReviewVersions: ["v1"], clientConfig: serviceAt("convert") };
  definition.spec.conversion = { strategy: "Webhook", webhook };

  const converting =
    (change = {}) =>
    ({ objects, desiredAPIVersion: apiVersion }) => ({
      result: { status: "Success" },
      convertedObjects: objects.map((old) => ({ ...old, apiVersion, size: old.count, count: old.size, ...change })),
    });

  test("converts what is stored, a list in one call, and for a webhook of another version", async () => {
    const forV2 = registering("Mutating", { double: { rules: [{ ...EVERYTHING, apiVersions: ["v2"] }] } });
    const double = ({ object }) => patching([{ op: "replace", path: "/count", value: object.count * 2 }]);
    const { must, calls } = await clusterWith([definition, forV2], { convert: converting(), double });
    await must("POST", at("v1"), widget({ size: 1 }));
    await must("POST", at("v2"), widget({ count: 2, metadata: { name: "two" } }, "example.com/v2"));
    calls.length = 0;

    expect((await must("GET", at("v1"))).items).toMatchObject([{ size: 2 }, { size: 4 }]);
    expect((await must("GET", at("v2"))).items).toMatchObject([{ count: 2 }, { count: 4 }]);
    expect(calls).toHaveLength(1);
  });

  test("lets managers of two versions conflict over one field", async () => {
    const { must, call } = await clusterWith([definition], { convert: converting() });
    await must("PATCH", `${at("v1")}/one?fieldManager=a`, widget({ size: 1 }), APPLY);

    const other = widget({ count: 2 }, "example.com/v2");
    expect((await call("PATCH", `${at("v2")}/one?fieldManager=b`, other, APPLY)).code).toBe(409);
  });

  test("shows a policy the version that it matches", async () => {
    const apiVersion = "admissionregistration.k8s.io/v1";
    const matchConstraints = { resourceRules: [{ ...EVERYTHING, apiVersions: ["v2"] }] };
    const validations = [{ expression: "!has(object.count) || object.count < 3" }];
    const policy = { apiVersion, kind: "ValidatingAdmissionPolicy", ...MAP, spec: { matchConstraints, validations } };
    const binding = {
      ...policy,
      kind: `${policy.kind}Binding`,
      spec: { policyName: "a", validationActions: ["Deny"] },
    };
    const { call } = await clusterWith([definition, policy, binding], { convert: converting() });

    expect((await call("POST", at("v1"), widget({ size: 3 }))).code).toBe(422);
    expect((await call("POST", at("v1"), widget({ size: 2 }))).code).toBe(201);
  });

  test.each([
    { convert: () => ({ result: { status: "Failed", message: "too odd" } }), says: "too odd" },
    { convert: () => ({ result: { status: "Success" } }), says: "0 objects for 1" },
    { convert: converting({ apiVersion: "example.com/v1" }), says: "must give a Widget of example.com/v2" },
    { convert: converting({ metadata: { name: "other" } }), says: "changed the name" },
  ])("fails the read with: $says", async ({ convert, says }) => {
    const { must, call } = await clusterWith([definition], { convert });
    await must("POST", at("v1"), widget({ size: 1 }));

    expect((await call("GET", at("v2"))).body).toMatchObject({ code: 500, message: expect.stringContaining(says) });
  });
});
