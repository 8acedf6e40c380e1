import { isDeepStrictEqual } from "node:util";
import { createAdmission } from "../../../src/index.ts";
import type { ApiServer } from "../../support/api-server.ts";
import { definitionOf, struct } from "../../support/definitions.ts";
import { until } from "../../support/processes.ts";
import { FIELDS, RULES } from "./rule-cases.ts";

export const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const OBJECTS = "/apis/rules.example.com/v1/namespaces/default/widgets";

const column = (index: number) => Object.fromEntries(Object.entries(FIELDS).map(([name, row]) => [name, row[index]]));

/** Each rule has a field of its own, so that a cause names its rule. */
function definition(rules: [name: string, rule: object][]) {
  const fields = rules.map(([name, rule]) => [
    name,
    { type: "object", properties: column(0), "x-kubernetes-validations": [{ message: "the fixed message", ...rule }] },
  ]);
  return crdWith(Object.fromEntries(fields));
}

export function crdWith(properties: object) {
  return definitionOf(struct(properties), {}, "rules.example.com");
}

/** What both sides must agree on: a cause's field and reason, whether the rule ran, and the author's text. */
function gist(status: any, name: string): string[] {
  const own = (status?.details?.causes ?? []).filter(({ field }) => field?.match(/\br\d+\b/)?.[0] === name);
  const gists: string[] = own.map(({ field, reason, message }) => {
    if (field.includes("x-kubernetes-validations") || reason === "FieldValueDuplicate") return `${field} ${reason}`;
    const isError = /evaluating rule|could not be evaluated|call arguments did not match/.test(message);
    return `${field} ${reason} ${isError ? "an error" : message.split(": ").at(-1)}`;
  });
  return [...new Set(gists)];
}

/** Tries each rule here and on the server: in a new CRD, on a create, and on an update. Lists those that differ. */
export async function ruleDisagreements(server: Pick<ApiServer, "request">): Promise<string[]> {
  const found: string[] = [];
  const all = RULES.map((rule, index): [string, object] => [`r${index}`, rule]);
  /** Gives the rules of which neither side has anything to say. */
  const compare = (stage: string, rules: typeof all, ours: any, theirs: any) =>
    rules.filter(([name, rule]) => {
      if (theirs.body.message.includes("rules were not checked")) throw new Error(theirs.body.message.slice(0, 500));
      const [mine, its] = [gist(ours.status, name), gist(theirs.body, name)];
      if (!isDeepStrictEqual(mine, its)) {
        found.push(`${JSON.stringify(rule)} ${stage}: we say [${mine}], the server [${its}]`);
      }
      return mine.length + its.length === 0;
    });

  const admission = await createAdmission({ kubernetesVersion: "1.34" });
  const trial = definition(all);
  const sound = compare(
    "in a CRD",
    all,
    await admission.admit({ object: trial }),
    await server.request("POST", `${CRDS}?dryRun=All`, trial),
  );
  const sample = (name: string, values: object) => ({
    apiVersion: "rules.example.com/v1",
    kind: "Widget",
    metadata: { name, namespace: "default" },
    ...JSON.parse(JSON.stringify(Object.fromEntries(sound.map(([field]) => [field, values])))),
  });

  // The old object is stored before there are rules that would refuse it.
  await server.request("POST", CRDS, definition(sound.map(([name]) => [name, { rule: "true" }])));
  await until("the CRD", async () => (await server.request("POST", OBJECTS, sample("old", column(1)))).status === 201);
  const crd = definition(sound);
  const patched = await server.request("PATCH", `${CRDS}/${crd.metadata.name}`, crd);
  if (patched.status !== 200) throw new Error(patched.body.message);
  await admission.update([crd]);

  const object = sample("new", column(2));
  const create = () => server.request("POST", `${OBJECTS}?dryRun=All`, object);
  await until("the rules", async () => (await create()).status === 422);
  compare("on a create", sound, await admission.admit({ object }), await create());

  const { body: oldObject } = await server.request("GET", `${OBJECTS}/old`);
  for (const [stage, values] of [
    ["on an update", column(2)],
    ["when nothing changes", column(1)],
  ] as const) {
    const updated = { ...sample("old", values), metadata: oldObject.metadata };
    const ours = await admission.admit({ operation: "UPDATE", object: updated, oldObject });
    compare(stage, sound, ours, await server.request("PUT", `${OBJECTS}/old?dryRun=All`, updated));
  }
  await server.request("DELETE", `${CRDS}/${crd.metadata.name}`);
  return found;
}
