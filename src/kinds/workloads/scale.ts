import type { Scale } from "kubernetes-types/autoscaling/v1.js";
import { pathSegmentFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

/** What `kubectl scale` and autoscalers write. */
export const scale = defineKind<Scale & ObjectHeader>({
  name: pathSegmentFault,
  status: { replicas: 0 },
  check: ({ spec }, errors) => checkNonNegative("spec.replicas", spec?.replicas, errors),
});
