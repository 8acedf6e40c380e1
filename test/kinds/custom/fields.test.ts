import { expect, test } from "vitest";
import { createAdmission } from "../../../src/admission.ts";
import { stringifyJson } from "../../../src/kube/json-text.ts";
import { definitionOf, struct, widget } from "../../support/definitions.ts";
import { CASES } from "./cases.ts";

function faultsOf({ code, details }) {
  const placed = (details?.causes ?? []).filter(({ field }) => field);
  const faults = placed.map(({ field, reason }) => `${field.replace("spec", "")} ${reason.replace("FieldValue", "")}`);
  return faults.length > 0 ? faults.map((fault) => fault.trim()).sort() : [String(code)];
}

for (const { name, schema, value, old, becomes, faults } of CASES) {
  const change = old === undefined ? "" : ` after ${stringifyJson(old)}`;
  test(`${name}: ${faults ? "refuses" : "admits"} ${stringifyJson(value)}${change}`, async () => {
    const admission = await createAdmission({
      kubernetesVersion: "1.34",
      resources: [definitionOf(struct({ spec: schema }))],
    });
    const update = old !== undefined && { operation: "UPDATE", oldObject: widget({ spec: old }) };

    const result = await admission.admit({ object: widget({ spec: value }), ...update });

    const outcome = result.allowed ? { becomes: result.object.spec } : { faults: faultsOf(result.status) };
    expect(outcome).toEqual(faults ? { faults } : { becomes });
  });
}
