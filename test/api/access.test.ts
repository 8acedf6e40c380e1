import { describe, expect, test } from "vitest";
import { CORE, startCluster } from "../support/cluster.ts";

const RBAC = "/apis/rbac.authorization.k8s.io/v1";
const ROLES = `${RBAC}/namespaces/default/roles`;
const BINDINGS = `${RBAC}/namespaces/default/rolebindings`;
const WHO_AM_I = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
const REQUESTS = "/apis/certificates.k8s.io/v1/certificatesigningrequests";
const DEV = { "impersonate-user": "dev" };

const rule = (verbs: string, resources: string, rest = {}) => ({
  apiGroups: [""],
  verbs: verbs.split(" "),
  resources: resources.split(" "),
  ...rest,
});
const onRoles = (verbs: string, resources: string, rest = {}) =>
  rule(verbs, resources, { apiGroups: ["rbac.authorization.k8s.io"], ...rest });
const rbac = (kind: string, name: string, rest: object): any => ({
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind,
  metadata: { name },
  ...rest,
});
const binding = (role: string, kind = "RoleBinding", subject: object = { kind: "User", name: "dev" }) =>
  rbac(kind, role, { roleRef: { kind: "ClusterRole", name: role }, subjects: [subject] });

/** A cluster in which `dev` holds these rules, in the namespace `default` or everywhere. */
const granting = (rules: object[], kind = "RoleBinding") =>
  startCluster({ resources: [rbac("ClusterRole", "granted", { rules }), binding("granted", kind)] });

describe("RBAC", () => {
  test.each([
    { name: "a listed verb", held: rule("list", "pods"), path: `${CORE}/pods`, code: 200 },
    { name: "another verb", held: rule("get", "pods"), path: `${CORE}/pods`, code: 403 },
    { name: "another group", held: rule("*", "*", { apiGroups: ["apps"] }), path: `${CORE}/pods`, code: 403 },
    { name: "another namespace", held: rule("*", "*"), path: "/api/v1/namespaces/kube-system/pods", code: 403 },
    { name: "every namespace", held: rule("*", "*"), path: "/api/v1/pods", code: 403 },
    { name: "its own Namespace", held: rule("get", "namespaces"), path: CORE, code: 200 },
    { name: "a subresource of a resource", held: rule("get", "pods"), path: `${CORE}/pods/a/status`, code: 403 },
    { name: "a subresource of any", held: rule("get", "*/status"), path: `${CORE}/pods/a/status`, code: 404 },
    { name: "pods/*, which is no pattern", held: rule("get", "pods/*"), path: `${CORE}/pods/a/status`, code: 403 },
    {
      name: "a list, with names",
      held: rule("list", "pods", { resourceNames: ["a"] }),
      path: `${CORE}/pods`,
      code: 403,
    },
    {
      name: "a list that selects a name",
      held: rule("list", "pods", { resourceNames: ["a"] }),
      path: `${CORE}/pods?fieldSelector=metadata.name=a`,
      code: 200,
    },
    { name: "discovery, by a default role", held: rule("get", "pods"), path: "/apis/apps/v1", code: 200 },
    { name: "a URL, bound in a namespace", held: { verbs: ["get"], nonResourceURLs: ["*"] }, path: "/logs", code: 403 },
  ])("answers $code for $name", async ({ held, path, code }) => {
    const { call } = await granting([held]);

    expect((await call("GET", path, undefined, DEV)).code).toBe(code);
  });

  test("holds a ServiceAccount to a default role, in process and by its token", async () => {
    const subject = { kind: "ServiceAccount", name: "ci", namespace: "default" };
    const { api, call } = await startCluster({ resources: [binding("view", "RoleBinding", subject)] });
    const ci = api.as({ serviceAccount: "default/ci" });

    expect((await ci.fetch(`https://cluster.example${CORE}/pods`)).status).toBe(200);
    expect((await ci.fetch(new Request(`https://cluster.example${CORE}/pods`), {})).status).toBe(401);
    expect(
      (await call("GET", `${CORE}/secrets`, undefined, { authorization: `Bearer ${ci.token}` })).body.message,
    ).toBe(
      'secrets is forbidden: User "system:serviceaccount:default:ci" cannot list resource "secrets" in API group "" in the namespace "default"',
    );
  });

  test.each([
    { identity: { serviceAccount: "ci" }, fault: "serviceAccount: expected namespace/name" },
    { identity: { user: "dev" }, fault: "username" },
    { identity: "dev", fault: "as: " },
  ])("refuses to act as $identity", async ({ identity, fault }) => {
    const { api } = await startCluster();

    expect(() => api.as(identity as any)).toThrow(fault);
  });

  test("a change to a default role stays in its cluster", async () => {
    const [one, other] = [await startCluster(), await startCluster()];

    await one.must("DELETE", `${RBAC}/clusterroles/system:discovery`);

    expect((await one.call("GET", "/apis", undefined, DEV)).body.message).toContain('"system:discovery" not found');
    expect((await other.call("GET", "/apis", undefined, DEV)).code).toBe(200);
  });

  test("answers a policy's authorizer", async () => {
    const { must, call } = await granting([
      rule("create", "configmaps"),
      rule("bless", "configmaps", { resourceNames: ["a"] }),
    ]);
    const policies = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic";
    const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["*"], resources: ["configmaps"] }];
    const validations = [{ expression: "authorizer.requestResource.check('bless').allowed()" }];
    const metadata = { name: "blessed" };
    await must("POST", `${policies}ies`, { metadata, spec: { matchConstraints: { resourceRules }, validations } });
    await must("POST", `${policies}ybindings`, {
      metadata,
      spec: { policyName: "blessed", validationActions: ["Deny"] },
    });

    expect((await call("POST", `${CORE}/configmaps`, { metadata: { name: "a" } }, DEV)).code).toBe(201);
    expect((await call("POST", `${CORE}/configmaps`, { metadata: { name: "b" } }, DEV)).code).toBe(422);
  });
});

describe("granting", () => {
  const role = (...rules: object[]) => [ROLES, rbac("Role", "new", { rules })] as const;
  const aggregated = rbac("ClusterRole", "new", { aggregationRule: { clusterRoleSelectors: [{}] } });

  test.each([
    {
      name: "what two rules hold",
      held: [rule("get", "pods"), rule("list", "pods")],
      write: role(rule("get list", "pods")),
      code: 201,
    },
    { name: "a verb more", held: [rule("get", "pods")], write: role(rule("get list", "pods")), code: 403 },
    {
      name: "all names for one",
      held: [rule("get", "pods", { resourceNames: ["a"] })],
      write: role(rule("get", "pods")),
      code: 403,
    },
    { name: "anything, with escalate", held: [onRoles("escalate", "roles")], write: role(rule("*", "*")), code: 201 },
    { name: "an aggregated role", held: [rule("*", "*")], write: [`${RBAC}/clusterroles`, aggregated], code: 403 },
    { name: "a role that is not held", held: [], write: [BINDINGS, binding("view")], code: 403 },
    { name: "a role that is missing", held: [], write: [BINDINGS, binding("none")], code: 404 },
    {
      name: "a role, with bind",
      held: [onRoles("bind", "clusterroles", { resourceNames: ["view"] })],
      write: [BINDINGS, binding("view")],
      code: 201,
    },
  ])("$name gives $code", async ({ held, write: [path, object], code }) => {
    const { call } = await granting([onRoles("create", "*"), ...held], "ClusterRoleBinding");

    expect((await call("POST", path, object, DEV)).code).toBe(code);
  });

  test.each([
    { metadata: { finalizers: ["example.com/a"] }, code: 200 },
    { metadata: { labels: { a: "b" } }, code: 403 },
  ])("a change of $metadata to a stronger role gives $code", async ({ metadata, code }) => {
    const { call } = await granting([onRoles("patch", "clusterroles")], "ClusterRoleBinding");

    expect((await call("PATCH", `${RBAC}/clusterroles/cluster-admin`, { metadata }, DEV)).code).toBe(code);
  });
});

describe("impersonation", () => {
  test("takes groups, a uid and extras", async () => {
    const { must } = await startCluster();
    const headers = {
      ...DEV,
      "impersonate-group": "a, b",
      "impersonate-uid": "7",
      "impersonate-extra-a.example%2fb": "c",
    };

    expect((await must("POST", WHO_AM_I, {}, headers)).status.userInfo).toEqual({
      username: "dev",
      uid: "7",
      groups: ["a", "b", "system:authenticated"],
      extra: { "a.example/b": ["c"] },
    });
  });

  test.each([
    { headers: { "impersonate-user": "ada" }, code: 201 },
    { headers: { "impersonate-user": "admin" }, code: 403 },
    { headers: { "impersonate-user": "ada", "impersonate-group": "system:masters" }, code: 403 },
    { headers: { "impersonate-user": "ada", "impersonate-uid": "1" }, code: 403 },
    { headers: { "impersonate-user": "ada", "impersonate-extra-a": "b" }, code: 403 },
    { headers: { "impersonate-group": "a" }, code: 500 },
  ])("by one who may be ada gives $code for $headers", async ({ headers, code }) => {
    const { api, call } = await granting(
      [rule("impersonate", "users", { resourceNames: ["ada"] })],
      "ClusterRoleBinding",
    );
    const authorization = `Bearer ${api.as({ username: "dev" }).token}`;

    expect((await call("POST", WHO_AM_I, {}, { ...headers, authorization })).code).toBe(code);
  });
});

describe("a ServiceAccount's token", () => {
  const resources = [
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot" } },
    { apiVersion: "v1", kind: "Secret", metadata: { name: "key" } },
    { apiVersion: "v1", kind: "Pod", metadata: { name: "other" }, spec: { containers: [{ name: "a", image: "a:1" }] } },
  ];
  const TOKEN = `${CORE}/serviceaccounts/robot/token`;

  test.each([
    { name: "within its life", minutes: 59, code: 201 },
    { name: "after it", minutes: 62, code: 401 },
    { name: "for another audience", spec: { audiences: ["vault"] }, code: 401 },
    { name: "without its account", deleted: "serviceaccounts/robot", code: 401 },
    {
      name: "without its Secret",
      spec: { boundObjectRef: { kind: "Secret", name: "key" } },
      deleted: "secrets/key",
      code: 401,
    },
  ])("gives $code $name", async ({ spec = {}, minutes = 0, deleted, code }) => {
    let now = 0;
    const { must, call } = await startCluster({ resources, now: () => new Date(now) });
    const { token } = (await must("POST", TOKEN, { spec })).status;

    now += minutes * 60_000;
    if (deleted) await must("DELETE", `${CORE}/${deleted}`);

    expect((await call("POST", WHO_AM_I, {}, { authorization: `Bearer ${token}` })).code).toBe(code);
  });

  test("is reviewed for its audience, and by its own cluster alone", async () => {
    const [own, other] = [await startCluster({ resources }), await startCluster({ resources })];
    const audiences = ["vault"];
    const { token } = (await own.must("POST", TOKEN, { spec: { audiences } })).status;
    const review = async ({ must }) =>
      (await must("POST", "/apis/authentication.k8s.io/v1/tokenreviews", { spec: { token, audiences } })).status;

    expect(await review(own)).toMatchObject({
      authenticated: true,
      audiences,
      user: { username: "system:serviceaccount:default:robot" },
    });
    expect(await review(other)).toEqual({ user: {}, error: "invalid bearer token" });
  });

  test.each([
    { boundObjectRef: { kind: "Pod", name: "other" }, code: 400 },
    { boundObjectRef: { kind: "ConfigMap", name: "key" }, code: 400 },
    { boundObjectRef: { kind: "Secret", name: "none" }, code: 404 },
    { boundObjectRef: { kind: "Secret", name: "key", uid: "old" }, code: 409 },
  ])("cannot be bound to $boundObjectRef", async ({ boundObjectRef, code }) => {
    const { call } = await startCluster({ resources });

    expect((await call("POST", TOKEN, { spec: { boundObjectRef } })).code).toBe(code);
  });
});

describe("a certificate request", () => {
  async function requestFor(name: string, signerName: string) {
    await import("reflect-metadata");
    const { Pkcs10CertificateRequestGenerator } = await import("@peculiar/x509");
    const signingAlgorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
    const keys = await crypto.subtle.generateKey(signingAlgorithm, true, ["sign", "verify"]);
    const request = btoa(`${await Pkcs10CertificateRequestGenerator.create({ name, keys, signingAlgorithm })}\n`);
    return { metadata: { name: "r" }, spec: { request, signerName, usages: ["client auth"] } };
  }

  test.each([
    { subject: "CN=a,O=team", code: 201 },
    { subject: "CN=a,O=team,O=system:masters", code: 403 },
  ])("for the client $subject gives $code", async ({ subject, code }) => {
    const { call } = await startCluster();

    expect((await call("POST", REQUESTS, await requestFor(subject, "kubernetes.io/kube-apiserver-client"))).code).toBe(
      code,
    );
  });

  test.each([
    { verb: "approve", signer: "a.example/one", to: "approval", type: "Approved", code: 200 },
    { verb: "approve", signer: "a.example/*", to: "approval", type: "Approved", code: 200 },
    { verb: "approve", signer: "a.example/two", to: "approval", type: "Approved", code: 403 },
    { verb: "approve", signer: "a.example/one", to: "status", type: "Failed", code: 403 },
    { verb: "sign", signer: "a.example/one", to: "status", type: "Failed", code: 200 },
  ])("with $verb on $signer gives $code for its $to", async ({ verb, signer, to, type, code }) => {
    const apiGroups = ["certificates.k8s.io"];
    const rules = [rule("patch", "*", { apiGroups }), rule(verb, "signers", { apiGroups, resourceNames: [signer] })];
    const { must, call } = await granting(rules, "ClusterRoleBinding");
    await must("POST", REQUESTS, await requestFor("CN=a", "a.example/one"));

    const status = { conditions: [{ type, status: "True" }] };
    expect((await call("PATCH", `${REQUESTS}/r/${to}`, { status }, DEV)).code).toBe(code);
  });
});
