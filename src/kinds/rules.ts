import type { KindSchema } from "../schema/schemas.ts";
import { mutatingAdmissionPolicyBinding, validatingAdmissionPolicyBinding } from "./admission-control/bindings.ts";
import { mutatingAdmissionPolicy, validatingAdmissionPolicy } from "./admission-control/policies.ts";
import { mutatingWebhookConfiguration, validatingWebhookConfiguration } from "./admission-control/webhooks.ts";
import { builtInRules, KINDS_WITHOUT_CEL } from "./built-in.ts";
import { customRules } from "./custom/custom-rules.ts";
import { customResourceDefinition } from "./definition/definition.ts";
import { deviceClass } from "./devices/device-class.ts";
import { resourceClaim, resourceClaimTemplate } from "./devices/resource-claim.ts";
import { resourceSlice } from "./devices/resource-slice.ts";
import type { KindRules } from "./strategy.ts";

const KINDS: Record<string, KindRules> = {
  ...KINDS_WITHOUT_CEL,
  "admissionregistration.k8s.io/v1/MutatingAdmissionPolicy": mutatingAdmissionPolicy,
  "admissionregistration.k8s.io/v1/MutatingAdmissionPolicyBinding": mutatingAdmissionPolicyBinding,
  "admissionregistration.k8s.io/v1/MutatingWebhookConfiguration": mutatingWebhookConfiguration,
  "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy": validatingAdmissionPolicy,
  "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding": validatingAdmissionPolicyBinding,
  "admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration": validatingWebhookConfiguration,
  "apiextensions.k8s.io/v1/CustomResourceDefinition": customResourceDefinition,
  "resource.k8s.io/v1/DeviceClass": deviceClass,
  "resource.k8s.io/v1/ResourceClaim": resourceClaim,
  "resource.k8s.io/v1/ResourceClaimTemplate": resourceClaimTemplate,
  "resource.k8s.io/v1/ResourceSlice": resourceSlice,
};

/** The rules of any kind. Importing this loads them all: see on-demand.ts. */
export function rulesOf(schema: KindSchema, subResource = ""): KindRules {
  return schema.custom ? customRules(schema, subResource) : builtInRules(schema, subResource, KINDS);
}
