import * as v from "valibot";
import { list, named, nonEmptyList, selector, text, validationFields } from "../policy/parts/spec.ts";

const TARGET = "admission.k8s.gatekeeper.sh";
export const CEL_ENGINE = "K8sNativeValidation";

const anything = v.nullish(v.unknown());
const action = v.picklist(["deny", "warn", "dryrun"]);
const wildcard = v.pipe(v.string(), v.regex(/^\*?[^*?]*\*?$/, "a * may stand only at the start or the end"));

export const TEMPLATE = v.strictObject({
  crd: v.strictObject({
    spec: v.strictObject({
      names: v.object({ kind: text }),
      validation: v.nullish(v.strictObject({ openAPIV3Schema: anything, legacySchema: v.nullish(v.boolean()) }), {}),
    }),
  }),
  targets: v.pipe(
    v.array(
      v.strictObject({
        target: v.literal(TARGET),
        code: list(v.strictObject({ engine: text, source: anything })),
        operations: list(v.picklist(["CREATE", "UPDATE", "DELETE", "CONNECT", "*"])),
        rego: anything,
        libs: anything,
      }),
    ),
    v.length(1, "expected one target"),
  ),
});

export const CEL_SOURCE = v.strictObject({
  validations: nonEmptyList(v.strictObject(validationFields)),
  variables: named,
  // Gatekeeper reads only this spelling.
  matchCondition: named,
  // This one it passes over, so it does not narrow what a constraint denies.
  matchConditions: anything,
  failurePolicy: v.nullish(v.picklist(["Fail", "Ignore"]), "Fail"),
  generateVAP: v.nullish(v.boolean()),
});

export const CONSTRAINT = v.nullish(
  v.strictObject({
    match: v.nullish(
      v.strictObject({
        kinds: list(v.strictObject({ apiGroups: list(v.string()), kinds: list(v.string()) })),
        scope: v.nullish(v.picklist(["*", "Cluster", "Namespaced"]), "*"),
        namespaces: list(wildcard),
        excludedNamespaces: list(wildcard),
        labelSelector: v.nullish(selector, {}),
        namespaceSelector: v.nullish(selector, {}),
        name: v.nullish(wildcard, ""),
        source: v.nullish(v.picklist(["All", "Original", "Generated"]), "All"),
      }),
      {},
    ),
    parameters: anything,
    enforcementAction: v.nullish(v.picklist([...action.options, "scoped"]), "deny"),
    scopedEnforcementActions: list(
      v.strictObject({ action, enforcementPoints: nonEmptyList(v.strictObject({ name: text })) }),
    ),
  }),
  {},
);

/** The rest of a Config is about Rego's data and about tracing. */
export const CONFIG = v.nullish(
  v.object({ match: list(v.strictObject({ excludedNamespaces: list(wildcard), processes: list(v.string()) })) }),
  {},
);

export type TemplateSpec = v.InferOutput<typeof TEMPLATE>;
export type ConstraintSpec = v.InferOutput<typeof CONSTRAINT>;
export type ConstraintMatch = ConstraintSpec["match"];
