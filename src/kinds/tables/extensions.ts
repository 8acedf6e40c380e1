import { lazy } from "../../kube/awaitable.ts";
import {
  defaultBinding,
  defaultMutatingWebhooks,
  defaultPolicy,
  defaultWebhooks,
} from "../admission-control/defaults.ts";
import { defaultDefinition } from "../definition/defaults.ts";
import type { Table } from "./table.ts";

/** Policies, webhook registrations and CRDs. A webhook loads their defaults, and seldom another table. */
export const KINDS: Table = {
  "admissionregistration.k8s.io/v1/MutatingAdmissionPolicy": {
    defaults: defaultPolicy,
    load: lazy(async () => (await import("../admission-control/policies.ts")).mutatingAdmissionPolicy),
  },
  "admissionregistration.k8s.io/v1/MutatingAdmissionPolicyBinding": {
    defaults: defaultBinding,
    load: lazy(async () => (await import("../admission-control/policies.ts")).mutatingAdmissionPolicyBinding),
  },
  "admissionregistration.k8s.io/v1/MutatingWebhookConfiguration": {
    defaults: defaultMutatingWebhooks,
    load: lazy(async () => (await import("../admission-control/webhooks.ts")).webhookConfiguration),
  },
  "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy": {
    defaults: defaultPolicy,
    load: lazy(async () => (await import("../admission-control/policies.ts")).validatingAdmissionPolicy),
  },
  "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding": {
    defaults: defaultBinding,
    load: lazy(async () => (await import("../admission-control/policies.ts")).validatingAdmissionPolicyBinding),
  },
  "admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration": {
    defaults: defaultWebhooks,
    load: lazy(async () => (await import("../admission-control/webhooks.ts")).webhookConfiguration),
  },
  "apiextensions.k8s.io/v1/CustomResourceDefinition": {
    defaults: defaultDefinition,
    load: lazy(async () => (await import("../definition/definition.ts")).customResourceDefinition),
  },
};
