// The shapes are stated here, not taken from the pack, so that policies run for clusters too old to know them.
import * as v from "valibot";
import { joinPath, type PathStep } from "../../kube/field-errors.ts";
import { isObject } from "../../kube/json.ts";
import { ResourceError, UnsupportedError } from "../../kube/resource-error.ts";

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

const matchFields = {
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

const paramKind = v.nullish(v.strictObject({ apiVersion: text, kind: text }));

const paramRef = v.pipe(
  v.strictObject({
    name: v.nullish(v.string(), ""),
    namespace: v.nullish(v.string(), ""),
    selector: v.nullish(selector),
    parameterNotFoundAction: v.nullish(v.picklist(["Allow", "Deny"]), "Deny"),
  }),
  v.check(({ name, selector }) => Boolean(name) !== Boolean(selector), "give either name or selector"),
);

const bindingFields = {
  policyName: text,
  paramRef: v.nullish(paramRef),
  matchResources: v.nullish(v.strictObject(matchFields), {}),
};

export const VALIDATING_POLICY = v.pipe(
  v.strictObject({
    ...policyFields,
    paramKind,
    validations: list(
      v.strictObject({
        ...validationFields,
        reason: v.nullish(v.picklist(["Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"]), "Invalid"),
      }),
    ),
    auditAnnotations: annotations,
  }),
  v.check((spec) => spec.validations.length + spec.auditAnnotations.length > 0, "give validations or auditAnnotations"),
);

export const VALIDATING_BINDING = v.strictObject({
  ...bindingFields,
  validationActions: v.pipe(
    nonEmptyList(v.picklist(["Deny", "Warn", "Audit"])),
    v.check((actions) => !(actions.includes("Deny") && actions.includes("Warn")), "give Deny or Warn, not both"),
  ),
});

export const MUTATING_POLICY = v.strictObject({
  ...policyFields,
  paramKind,
  reinvocationPolicy: v.nullish(v.picklist(["Never", "IfNeeded"]), "Never"),
  mutations,
});

export const MUTATING_BINDING = v.strictObject(bindingFields);

export type ValidatingSpec = v.InferOutput<typeof VALIDATING_POLICY>;
export type MutatingSpec = v.InferOutput<typeof MUTATING_POLICY>;
export type PolicySpec = Pick<ValidatingSpec, keyof typeof policyFields | "paramKind">;
export type BindingSpec = v.InferOutput<typeof MUTATING_BINDING> & { readonly validationActions?: readonly string[] };
export type MatchSpec = BindingSpec["matchResources"];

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
