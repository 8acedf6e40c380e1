// Kubernetes' own policies and bindings. They are decoded here, and held to the API server's rules for their kinds.
import * as v from "valibot";
import { checkMutatingBinding, checkValidatingBinding } from "../../kinds/admission-control/binding-spec.ts";
import { checkMutatingPolicy, checkValidatingPolicy } from "../../kinds/admission-control/policy-spec.ts";
import { type Cause, FieldErrors } from "../../kube/field-errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { ResourceError } from "../../kube/resource-error.ts";
import {
  annotations,
  list,
  matchFields,
  mutations,
  policyFields,
  readSpec,
  selector,
  text,
  validationFields,
} from "./parts/spec.ts";

interface Form<Spec> {
  readonly shape: v.GenericSchema<unknown, Spec>;
  check(object: never, errors: FieldErrors): void;
}

const ownFields = { ...policyFields, paramKind: v.nullish(v.strictObject({ apiVersion: text, kind: text })) };

const paramRef = v.strictObject({
  name: v.nullish(v.string(), ""),
  namespace: v.nullish(v.string(), ""),
  selector: v.nullish(selector),
  parameterNotFoundAction: v.nullish(v.picklist(["Allow", "Deny"]), "Deny"),
});

const bindingFields = {
  policyName: text,
  paramRef: v.nullish(paramRef),
  matchResources: v.nullish(v.strictObject(matchFields), {}),
};

const validation = v.strictObject({
  ...validationFields,
  reason: v.nullish(v.picklist(["Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"]), "Invalid"),
});

export const VALIDATING_POLICY = {
  shape: v.strictObject({ ...ownFields, validations: list(validation), auditAnnotations: annotations }),
  check: checkValidatingPolicy,
};

export const VALIDATING_BINDING = {
  shape: v.strictObject({ ...bindingFields, validationActions: list(v.picklist(["Deny", "Warn", "Audit"])) }),
  check: checkValidatingBinding,
};

export const MUTATING_POLICY = {
  shape: v.strictObject({
    ...ownFields,
    reinvocationPolicy: v.nullish(v.picklist(["Never", "IfNeeded"]), "Never"),
    mutations,
  }),
  check: checkMutatingPolicy,
};

export const MUTATING_BINDING = { shape: v.strictObject(bindingFields), check: checkMutatingBinding };

export type ValidatingSpec = v.InferOutput<typeof VALIDATING_POLICY.shape>;
export type MutatingSpec = v.InferOutput<typeof MUTATING_POLICY.shape>;
export type PolicySpec = Pick<ValidatingSpec, keyof typeof ownFields>;
export type BindingSpec = v.InferOutput<typeof MUTATING_BINDING.shape> & {
  readonly validationActions?: readonly string[];
};

/**
 * Throws if something is missing or given in two ways, as a guess could be a silent hole. What an API server would
 * refuse although its meaning is clear goes into `blemishes`.
 */
export function readOwnSpec<Spec>({ shape, check }: Form<Spec>, resource: KubeObject, blemishes: Cause[]): Spec {
  const spec = readSpec(shape, resource);
  const errors = new FieldErrors();
  check({ ...resource, spec } as never, errors);
  const doubt = errors.causes.find(({ reason }) => reason === "FieldValueRequired" || reason === "FieldValueForbidden");
  if (doubt) throw new ResourceError(resource, doubt.field ?? "", doubt.message);
  for (const cause of errors.causes) blemishes.push(cause);
  return spec;
}
