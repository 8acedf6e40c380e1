import { expect, test } from "vitest";
import { failure } from "../../../../src/kube/status.ts";
import { postern } from "../../../support/cli.ts";
import { fakeApiServer, reply } from "../../../support/fake-api-server.ts";
import { configMap, kubeconfigFor, reportOf, yaml } from "../samples.ts";

// What no supported API server can be made to do. test/e2e/check-server.test.ts has the rest.
async function checkAgainst(version, write = (call, response) => reply(response, 201, call.body)) {
  const cluster = await fakeApiServer();
  cluster.intercept = (call, response) => {
    if (call.path === "/version") return reply(response, version ? 200 : 403, version ?? "forbidden");
    return call.method !== "GET" && write(call, response);
  };
  const report = await reportOf(["check", "--server", "--kubeconfig", "config"], {
    files: { config: kubeconfigFor(cluster.url) },
    stdin: yaml({ ...configMap("a"), newerField: true }),
  });
  return { ...report, writes: cluster.calls.filter(({ method }) => method !== "GET") };
}

test.each(["v1.25.0-gke.1", "v1.30.2+k3s1", "v1.100.0"])(
  "%s gets a strict dry run, and has the last word",
  async (gitVersion) => {
    const { code, stderr, writes } = await checkAgainst({ gitVersion });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(writes).toMatchObject([
      {
        method: "POST",
        path: "/api/v1/namespaces/default/configmaps",
        query: { dryRun: "All", fieldValidation: "Strict" },
      },
    ]);
  },
);

test.each([
  [{ gitVersion: "v1.24.17-eks-5e0fdde" }, "needs 1.25"],
  [{ gitVersion: "v1.9.0" }, "needs 1.25"],
  [{ gitVersion: "unknown" }, "cannot be read"],
  [{}, "cannot be read"],
  [undefined, "cannot be read"],
])("the version %j falls back to the local schemas, and says so", async (version, reason) => {
  const { stderr, findings, writes } = await checkAgainst(version);
  expect(stderr).toMatch(new RegExp(`${reason}.*local schemas`));
  expect(findings).toMatchObject([{ field: "newerField", rule: "server/decoding" }]);
  expect(writes).toEqual([]);
});

test("an outage is no verdict", async () => {
  const outage = (_call, response) => reply(response, 500, failure(500, "etcd is down"));
  const { code, verdicts, findings } = await checkAgainst({ gitVersion: "v1.34.0" }, outage);
  expect({ code, verdicts }).toEqual({ code: 2, verdicts: ["a: failed"] });
  expect(findings[0].message).toContain("etcd is down");
});

test.each([
  ["drops the connection", (_call, response) => Boolean(response.destroy())],
  ["does not know the user", (_call, response) => reply(response, 401, "unauthorized")],
])("a cluster that %s gives no verdict", async (_name, intercept) => {
  const cluster = Object.assign(await fakeApiServer(), { intercept });
  const options = { files: { config: kubeconfigFor(cluster.url) }, stdin: yaml(configMap("a")) };
  expect(await postern(["check", "--server", "--kubeconfig", "config"], options)).toMatchObject({
    code: 2,
    stdout: "",
  });
});
