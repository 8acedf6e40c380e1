import { expect, test } from "vitest";
import { postern } from "../../support/cli.ts";
import { fakeApiServer, reply } from "../../support/fake-api-server.ts";
import { ADD_TEAM, configMap, deployment, kubeconfigFor, mutator, object, policy, reportOf, yaml } from "./samples.ts";

const ARGS = ["audit", "--kubeconfig", "config", "--resources", "rules.yaml"];
const STORED = ["get", "list", "create"];
const notB = policy("not-b", "things", { expression: "object.metadata.name != 'b'", message: "not b" });
const thing = (name, namespace, labels) => ({
  apiVersion: "example.com/v1",
  kind: "Thing",
  metadata: { name, namespace, labels },
});

async function clusterWith(rules, intercept = () => false) {
  const cluster = await fakeApiServer(
    thing("a", "one"),
    thing("b", "one"),
    thing("c", "two", { team: "unowned" }),
    configMap("d", {}, { namespace: "one" }),
  );
  cluster.serve("example.com/v1", "Thing", true, STORED);
  cluster.serve("example.com/v1", "Other", true, STORED);
  const groups = [{ name: "example.com", versions: [{ groupVersion: "example.com/v1" }] }];
  cluster.intercept = (call, response) =>
    call.path === "/apis" ? reply(response, 200, { groups }) : intercept(call, response);
  return { cluster, files: { config: kubeconfigFor(cluster.url), "rules.yaml": yaml(rules.flat()) } };
}

test("pages through the matched kinds alone, and only reads", async () => {
  const { cluster, files } = await clusterWith([notB, mutator("team", "things", ADD_TEAM)]);
  const { code, verdicts, results } = await reportOf(ARGS, { files });
  expect({ code, verdicts }).toEqual({ code: 1, verdicts: ["a: changed", "b: denied", "c: admitted"] });
  expect(results[0].changes).toEqual([{ field: "metadata.labels.team", to: "unowned", rule: "policy/team" }]);
  const lists = cluster.calls.filter(({ query }) => query.limit).map(({ path }) => path);
  expect(lists).toEqual(["/apis/example.com/v1/things", "/apis/example.com/v1/things"]);
  expect(new Set(cluster.calls.map(({ method }) => method))).toEqual(new Set(["GET"]));
});

test("--namespace narrows it", async () => {
  const { files } = await clusterWith([notB]);
  expect(await reportOf([...ARGS, "-n", "two"], { files })).toMatchObject({ code: 0, verdicts: ["c: admitted"] });
});

test("a kind that cannot be listed is reported, and the rest are audited", async () => {
  const forbid = (call, response) => call.path.endsWith("/things") && reply(response, 403, "forbidden");
  const { cluster, files } = await clusterWith([policy("all", "*", { expression: "true" })], forbid);
  cluster.put({ ...thing("e", "one"), kind: "Other" });
  expect(await reportOf(ARGS, { files })).toMatchObject({ code: 2, verdicts: ["Thing: failed", "e: admitted"] });
});

test.each([
  ["text", "✗ Thing one/b\n  error: not b\n"],
  ["github", "::notice title=policy/team::Thing one/a: changes metadata.labels.team"],
  ["junit", '<testsuite name="Thing" tests="3" failures="1"'],
  ["sarif", '"physicalLocation":{"artifactLocation":{"uri":"rules.yaml"},"region":{"startLine":18,'],
])("reports as %s", async (format, text) => {
  const { files } = await clusterWith([notB, mutator("team", "things", ADD_TEAM)]);
  expect((await postern([...ARGS, "-o", format], { files })).stdout).toContain(text);
});

test("having no rule to try is an error", async () => {
  const { files } = await clusterWith([configMap("a")]);
  expect(await postern(ARGS, { files })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no policy or plugin"),
  });
});

test("the configuration's reader names the cluster", async () => {
  const { cluster, files } = await clusterWith([notB]);
  const config = { version: 1, resources: ["rules.yaml"], reader: { server: cluster.url } };
  expect((await reportOf(["audit"], { files: { ...files, "postern.yaml": config } })).verdicts).toContain("b: denied");
});

test("a large kind that a plugin lists is read once for it", async () => {
  const { cluster, files } = await clusterWith([configMap("a")]);
  for (const name of "vwxyz") cluster.put({ ...thing(name, "one"), padding: "x".repeat(1 << 20) });
  const plugin = `export default { name: "unique", match: { kinds: ["example.com/v1/Thing"] },
    async validate({ cluster }) { await cluster.list("example.com/v1/Thing", ""); } };`;
  await reportOf(ARGS, { files: { ...files, "postern.yaml": "version: 1\nplugins: [./a.mjs]", "a.mjs": plugin } });
  expect(cluster.calls.filter(({ path, query }) => path.endsWith("/things") && !query.continue)).toHaveLength(2);
});

test("a workload is denied for its Pods, and its ReplicaSet is not as well", async () => {
  const owned = { namespace: "one", ownerReferences: [{ apiVersion: "apps/v1", kind: "Deployment", name: "web" }] };
  const set = { ...deployment("web-1", {}, {}, owned), kind: "ReplicaSet" };
  const cluster = await fakeApiServer();
  for (const kind of ["Deployment", "ReplicaSet"]) cluster.serve("apps/v1", kind, true, STORED);
  cluster.serve("v1", "Namespace", false);
  for (const each of [object("v1", "Namespace", "one"), deployment("web", {}, {}, { namespace: "one" }), set])
    cluster.put(each);
  const groups = [{ name: "apps", versions: [{ groupVersion: "apps/v1" }] }];
  cluster.intercept = (call, response) => call.path === "/apis" && reply(response, 200, { groups });
  const files = {
    config: kubeconfigFor(cluster.url),
    "rules.yaml": yaml(policy("p", "pods", { expression: "false" })),
  };
  const { verdicts, findings } = await reportOf(ARGS, { files });
  expect(verdicts).toEqual(["web: denied", "web-1: admitted"]);
  expect(findings).toMatchObject([{ rule: "policy/p" }]);
  expect((await reportOf([...ARGS, "--skip-pods"], { files })).verdicts).toEqual([]);
});
