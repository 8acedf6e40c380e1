import { defineKind } from "../define-kind.ts";
import { checkMutatingBinding, checkValidatingBinding, type PolicyBinding } from "./binding-spec.ts";
import { configurationNameFault, warnOfStaticName } from "./names.ts";
import { checkMutatingPolicy, checkValidatingPolicy, type Policy } from "./policy-spec.ts";
import { policyStatus } from "./status.ts";

const common = {
  name: configurationNameFault,
  warnings: warnOfStaticName,
  checksNameOnUpdate: true,
  allowsBareFinalizers: true,
  generation: ({ spec }: { spec: object }): object => spec,
};

export const validatingAdmissionPolicy = defineKind<Policy>({
  ...common,
  status: {},
  subresources: { status: policyStatus },
  check: checkValidatingPolicy,
});

export const mutatingAdmissionPolicy = defineKind<Policy>({ ...common, check: checkMutatingPolicy });

export const validatingAdmissionPolicyBinding = defineKind<PolicyBinding>({ ...common, check: checkValidatingBinding });

export const mutatingAdmissionPolicyBinding = defineKind<PolicyBinding>({ ...common, check: checkMutatingBinding });
