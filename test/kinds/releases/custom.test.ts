import { expect, test } from "vitest";
import { createAdmission } from "../../../src/index.ts";
import { definitionOf, struct, widget } from "../../support/definitions.ts";

test.each([
  { version: "1.34", type: "string", format: "k8s-short-name", value: "a.b", allowed: true },
  { version: "1.35", type: "string", format: "k8s-short-name", value: "a.b", allowed: false },
  { version: "1.35", type: "string", format: "k8s-long-name", value: "a.b", allowed: true },
  { version: "1.35", type: "string", format: "k8s-long-name", value: "A.b", allowed: false },
  { version: "1.35", type: "integer", format: "int32", value: 2 ** 31, allowed: true },
  { version: "1.36", type: "integer", format: "int32", value: 2 ** 31, allowed: false },
  { version: "1.36", type: "integer", format: "int32", value: -(2 ** 31), allowed: true },
  { version: "1.36", type: "number", format: "float", value: 1e39, allowed: false },
  { version: "1.36", type: "number", format: "int32", value: 2 ** 31, allowed: true },
])(
  "$value as $type and $format on $version: allowed is $allowed",
  async ({ version, type, format, value, allowed }) => {
    const resources = [definitionOf(struct({ spec: { type, format } }))];
    const admission = await createAdmission({ kubernetesVersion: version, resources });

    expect(await admission.admit({ object: widget({ spec: value }) })).toMatchObject({ allowed });
  },
);

test.each([
  { version: "1.36", allowed: false },
  { version: "1.37", allowed: true },
])("a costly rule on the name on $version: allowed is $allowed", async ({ version, allowed }) => {
  const rule = `self.metadata.name.matches('^(${"a|".repeat(100)}b)$')`;
  const object = definitionOf({ ...struct({}), "x-kubernetes-validations": [{ rule }] });
  const admission = await createAdmission({ kubernetesVersion: version });

  expect(await admission.admit({ object })).toMatchObject({ allowed });
});
