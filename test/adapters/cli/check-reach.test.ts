import { expect, test } from "vitest";
import { configMap, policy, reportOf, yaml } from "./samples.ts";

const files = {
  "postern.yaml": "version: 1\nresources: [rules.yaml]\nregistration: { exemptNamespaces: [monitoring] }",
  "rules.yaml": yaml(policy("not-b", "configmaps", { expression: "object.metadata.name != 'b'" })),
};

test.each([
  ["kube-system", ["note", "warning", undefined]],
  ["monitoring", ["note", "warning", undefined]],
  ["shop", [undefined, undefined, undefined]],
])("check says whether a webhook would be sent what is in %s", async (namespace, severities) => {
  const stdin = yaml(["a", "b", "c"].map((name) => configMap(name, {}, { namespace })));
  const { results } = await reportOf(["check"], { files, stdin });
  const said = results.map(({ findings }) => findings.find(({ message }) => message.includes("never sent")));
  expect(said.map((finding) => finding?.severity)).toEqual(severities);
});
