// One shape serves v1alpha1, v1beta1 and v1, whose schemas are the same.
import * as v from "valibot";
import {
  annotations,
  list,
  mutations,
  nonEmptyList,
  policyFields,
  text,
  validationFields,
} from "../policy/parts/spec.ts";

const toggle = (byDefault: boolean) => v.nullish(v.strictObject({ enabled: v.nullish(v.boolean(), byDefault) }), {});
const podControllers = v.nullish(v.strictObject({ controllers: v.nullish(v.array(v.string())) }), {});
const evaluationFields = { admission: toggle(true), background: toggle(true), mode: v.nullish(v.string(), "") };

const commonFields = {
  ...policyFields,
  auditAnnotations: annotations,
  // The registration of the whole webhook has one timeout.
  webhookConfiguration: v.nullish(v.strictObject({ timeoutSeconds: v.nullish(v.number()) })),
};

export const VALIDATING_POLICY = v.strictObject({
  ...commonFields,
  // Kyverno takes any reason, and uses none.
  validations: list(v.strictObject({ ...validationFields, reason: v.nullish(v.string()) })),
  validationActions: list(v.picklist(["Deny", "Warn", "Audit"])),
  autogen: v.nullish(v.strictObject({ podControllers, validatingAdmissionPolicy: toggle(false) }), {}),
  evaluation: v.nullish(v.strictObject(evaluationFields), {}),
});

export const MUTATING_POLICY = v.strictObject({
  ...commonFields,
  mutations,
  reinvocationPolicy: v.nullish(v.picklist(["Never", "IfNeeded"]), "Never"),
  autogen: v.nullish(v.strictObject({ podControllers, mutatingAdmissionPolicy: toggle(false) }), {}),
  evaluation: v.nullish(
    v.strictObject({
      ...evaluationFields,
      mutateExisting: toggle(false),
      skipBackgroundRequests: v.nullish(v.boolean()),
      useServerSideApply: v.nullish(v.boolean(), false),
    }),
    {},
  ),
});

export const POLICY_EXCEPTION = v.strictObject({
  policyRefs: nonEmptyList(v.strictObject({ kind: text, name: text })),
  matchConditions: policyFields.matchConditions,
  images: list(v.string()),
  allowedValues: list(v.string()),
  expiresAt: v.nullish(
    v.pipe(
      v.string(),
      v.isoTimestamp("expected a time such as 2030-01-31T00:00:00Z"),
      v.transform(Date.parse),
      v.number("there is no such time"),
    ),
  ),
  reportResult: v.nullish(v.picklist(["skip", "pass"]), "skip"),
  evaluationMode: v.nullish(v.string(), ""),
  properties: v.nullish(v.unknown()),
});

export const GLOBAL_CONTEXT_ENTRY = v.strictObject({
  kubernetesResource: v.strictObject({
    group: v.nullish(v.string(), ""),
    version: text,
    resource: text,
    namespace: v.nullish(v.string(), ""),
  }),
});

export type ValidatingSpec = v.InferOutput<typeof VALIDATING_POLICY>;
export type MutatingSpec = v.InferOutput<typeof MUTATING_POLICY>;
export type ExceptionSpec = v.InferOutput<typeof POLICY_EXCEPTION>;

/** What every kind of Kyverno's policies has. */
export type CommonSpec = Pick<ValidatingSpec, keyof typeof commonFields> & {
  readonly autogen: Pick<ValidatingSpec["autogen"], "podControllers">;
  readonly evaluation: ValidatingSpec["evaluation"];
};
