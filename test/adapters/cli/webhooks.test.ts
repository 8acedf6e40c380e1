import { expect, test } from "vitest";
import { parseYamlDocuments } from "../../../src/yaml/yaml.ts";
import { makeCertificate } from "../../support/certificates.ts";
import { postern } from "../../support/cli.ts";
import { resourceRule, validatingPolicy } from "../../support/objects.ts";

const URL_FLAG = "--url=https://postern.example/";

function webhooks(args, { config = {}, resources = ["configmaps"], files = {}, env = {} } = {}) {
  const items = validatingPolicy("a", {
    match: { resourceRules: [resourceRule(resources, { apiGroups: [""] })] },
    validations: [{ expression: "true" }],
  });
  const project = {
    "postern.yaml": { version: 1, resources: ["a.json"], ...config },
    "a.json": { apiVersion: "v1", kind: "List", items },
  };
  return postern(["webhooks", ...args], { files: { ...project, ...files }, env });
}
const printed = async (args, options?) => parseYamlDocuments((await webhooks(args, options)).stdout) as any[];

test("asks for what is loaded, outside its own namespace and kube-system", async () => {
  const config = { registration: { exemptNamespaces: ["infra"] } };

  const [mutating, validating] = await printed(["--service=guard/postern"], { config });

  expect(mutating.webhooks).toMatchObject([{ rules: [] }]);
  expect(validating.webhooks).toMatchObject([
    {
      failurePolicy: "Fail",
      clientConfig: { service: { namespace: "guard", name: "postern", port: 443, path: "/validate" } },
      rules: [{ resources: ["configmaps"], operations: ["CREATE", "UPDATE"] }],
      namespaceSelector: { matchExpressions: [{ operator: "NotIn", values: ["kube-system", "guard", "infra"] }] },
    },
  ]);
  expect(validating.webhooks[0].matchConditions).toBeUndefined();
});

test.each([
  { resources: ["*"], want: [["Fail", "not-vital"]] },
  {
    resources: ["nodes"],
    want: [
      ["Fail", "not-vital"],
      ["Ignore", "vital"],
    ],
  },
])("never fails closed on nodes: $resources", async ({ resources, want }) => {
  const [, { webhooks }] = await printed([URL_FLAG], { resources });

  expect(webhooks.map(({ failurePolicy, matchConditions }) => [failurePolicy, matchConditions[0].name])).toEqual(want);
});

test.each([
  { callers: { secretPaths: [{ env: "PATH_A" }] }, want: "/clusters/east/a%2F0123456789abcdef/validate" },
  {
    callers: { secretPaths: [{ env: "PATH_A" }], tokens: [{ env: "UNSET" }] },
    want: "/clusters/east/a%2F0123456789abcdef/validate",
  },
])("puts the secret path in the URL of $callers", async ({ callers, want }) => {
  const [, { webhooks }] = await printed([URL_FLAG, "--cluster=east"], {
    config: { clusters: { east: { callers } } },
    env: { PATH_A: "a/0123456789abcdef" },
  });

  expect(webhooks[0].clientConfig).toEqual({ url: `https://postern.example${want}` });
});

test("takes only the certificates from --ca", async () => {
  const { ca, key } = await makeCertificate();

  const [{ webhooks }] = await printed([URL_FLAG, "--ca=both.pem"], { files: { "both.pem": `${key}\n${ca}` } });

  expect(atob(webhooks[0].clientConfig.caBundle).trim()).toBe(ca.trim());
});

test.each([
  { flag: URL_FLAG, callers: { tokens: [{ env: "A" }] }, name: "postern.example:443", key: "tokenFile" },
  { flag: "--service=a/b:8443", callers: { clientNames: ["a"] }, name: "b.a.svc:8443", key: "client-certificate" },
])("names the kubeconfig's user $name, with a $key", async ({ flag, callers, name, key }) => {
  const [{ users }] = await printed([flag, "--print=kubeconfig"], { config: { callers } });

  expect(users).toMatchObject([{ name, user: { [key]: expect.any(String) } }]);
});

test("warns when nothing is loaded", async () => {
  expect(await postern(["webhooks", URL_FLAG])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("ask for nothing"),
  });
});

test.each([
  { args: [], want: "say where Postern is" },
  { args: [URL_FLAG, "--service=a/b"], want: "not both" },
  { args: ["--url=http://a"], want: "must be an https URL" },
  { args: ["--service=a"], want: "NAMESPACE/NAME" },
  { args: [URL_FLAG, "--ca=a.json"], want: "a.json: expected a PEM certificate" },
  { args: [URL_FLAG], config: { clusters: { east: {} } }, want: "name one with --cluster" },
  {
    args: ["--service=a/b"],
    config: { callers: { secretPaths: [{ env: "PATH_A" }] } },
    want: "a Service's path takes only",
  },
])("refuses: $want", async ({ args, config, want }) => {
  expect(await webhooks(args, { config, env: { PATH_A: "Ab+0123456789abcdef=" } })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(want),
  });
});
