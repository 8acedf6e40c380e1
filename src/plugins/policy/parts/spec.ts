// Decodes the parts of a spec that the policies of every engine have. Their types and defaults are stated here, not taken
// from the pack, so that policies run for clusters too old to know them.
import * as v from "valibot";
import { joinPath, type PathStep } from "../../../kube/field-errors.ts";
import { isObject } from "../../../kube/json.ts";
import { ResourceError, UnsupportedError } from "../../../kube/resource-error.ts";

export const text = v.pipe(v.string(), v.nonEmpty("must not be empty"));
export const list = <Item extends v.GenericSchema>(item: Item) => v.nullish(v.array(item), []);
export const nonEmptyList = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(v.array(item), v.nonEmpty("must not be empty"));
export const named = list(v.strictObject({ name: text, expression: text }));
const expression = v.strictObject({ expression: text });

// valibot's `record` would drop a label named `constructor`.
const labels = v.custom<Record<string, string>>(
  (value) => isObject(value) && Object.values(value).every((label) => typeof label === "string"),
  "expected labels whose values are strings: put true, no or 1 in quotes",
);

export const selector = v.strictObject({
  matchLabels: v.nullish(labels, {}),
  matchExpressions: list(v.strictObject({ key: text, operator: text, values: list(v.string()) })),
});

const rule = v.strictObject({
  apiGroups: nonEmptyList(v.string()),
  apiVersions: nonEmptyList(text),
  resources: nonEmptyList(text),
  operations: nonEmptyList(v.picklist(["CREATE", "UPDATE", "DELETE", "CONNECT", "*"])),
  scope: v.nullish(v.picklist(["Cluster", "Namespaced", "*"]), "*"),
  resourceNames: list(v.string()),
});

export const matchFields = {
  resourceRules: list(rule),
  excludeResourceRules: list(rule),
  namespaceSelector: v.nullish(selector, {}),
  objectSelector: v.nullish(selector, {}),
  matchPolicy: v.nullish(v.picklist(["Exact", "Equivalent"]), "Equivalent"),
};

export const policyFields = {
  matchConstraints: v.strictObject({ ...matchFields, resourceRules: nonEmptyList(rule) }),
  failurePolicy: v.nullish(v.picklist(["Fail", "Ignore"]), "Fail"),
  matchConditions: named,
  variables: named,
};

export const validationFields = {
  expression: text,
  message: v.nullish(v.string(), ""),
  messageExpression: v.nullish(v.string(), ""),
};

export const annotations = list(v.strictObject({ key: text, valueExpression: text }));

export const mutations = nonEmptyList(
  v.variant("patchType", [
    v.strictObject({ patchType: v.literal("ApplyConfiguration"), applyConfiguration: expression }),
    v.strictObject({ patchType: v.literal("JSONPatch"), jsonPatch: expression }),
  ]),
);

export type MatchSpec = v.InferOutput<v.StrictObjectSchema<typeof matchFields, undefined>>;

/** A policy's or binding's `spec`, with its defaults. A misspelt field is an error: it would be a silent hole. */
export function readSpec<Shape extends v.GenericSchema>(shape: Shape, resource: object): v.InferOutput<Shape> {
  return readPart(shape, resource, "spec", (resource as { spec?: unknown }).spec);
}

/** The same for the `value` at `root` in a resource. */
export function readPart<Shape extends v.GenericSchema>(
  shape: Shape,
  resource: object,
  root: string,
  value: unknown,
): v.InferOutput<Shape> {
  const result = v.safeParse(shape, value);
  if (result.success) return result.output;
  const isUnknown = ({ expected }: v.GenericIssue): boolean => expected === "never";
  const issue = result.issues.find(isUnknown) ?? result.issues[0];
  const field = joinPath([root, ...(issue.path ?? []).map(({ key }) => key as PathStep)]);
  if (isUnknown(issue)) throw new UnsupportedError(resource, field, "unknown field");
  throw new ResourceError(resource, field, issue.input === undefined ? "must be set" : issue.message);
}
