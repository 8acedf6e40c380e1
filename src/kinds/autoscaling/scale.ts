import type { Scale } from "../../../schemas/types/autoscaling-v1.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

/** What is written to a workload's `scale` subresource. */
export const scale = defineKind<ObjectHeader & Scale>({
  name: dnsSubdomainFault,
  check: ({ spec }, errors) => checkNonNegative("spec.replicas", spec?.replicas, errors),
});
