import type * as v1 from "../../../schemas/types/autoscaling-v1.ts";
import type { HorizontalPodAutoscalerSpec } from "../../../schemas/types/autoscaling-v2.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { JsonObject } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds, KubeObject, ObjectHeader } from "../../kube/objects.ts";
import type { Labels } from "../../kube/selector.ts";
import { createSchemas } from "../../schema/catalog.ts";
import { decode } from "../../schema/decode/decode.ts";
import type { Decoded } from "../../schema/schemas.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus } from "../define-status.ts";
import type { Server } from "../strategy.ts";
import { checkBehavior, defaultBehavior, dropTolerances } from "./behavior.ts";
import { checkMetric } from "./metrics.ts";
import { checkApiVersion, checkObjectReference } from "./references.ts";
import { cpuMetric, DEFAULT_CPU_PERCENT, toAutoscalerV1, toAutoscalerV2, V2_ANNOTATIONS } from "./versions.ts";

type Spec = HorizontalPodAutoscalerSpec;

const SPEC_ANNOTATIONS = ["metrics", "behavior"];
const STATUS_ANNOTATIONS = ["conditions", "current-metrics"];

const status = defineStatus<ObjectHeader & { status?: v1.HorizontalPodAutoscalerStatus }>({
  // In v1, annotations hold a part of the spec, and say more of the status than its fields.
  prepare(object, old) {
    if (object.apiVersion !== "autoscaling/v1") return;
    dropAnnotations(object.metadata, SPEC_ANNOTATIONS);
    keepAnnotations(object.metadata, old.metadata, SPEC_ANNOTATIONS);
    Object.assign(object, toAutoscalerV1(toAutoscalerV2({ ...object })));
  },

  checkUpdate({ status }, _, errors) {
    checkNonNegative("status.currentReplicas", status?.currentReplicas, errors);
    checkNonNegative("status.desiredReplicas", status?.desiredReplicas, errors);
  },
});

export const autoscalerV2 = defineKind<Kinds["autoscaling/v2/HorizontalPodAutoscaler"]>({
  name: dnsSubdomainFault,
  status: { desiredReplicas: 0, currentMetrics: null },
  subresources: { status },
  generation: ({ spec }) => spec,
  generationGate: "HPAGeneration",

  defaults({ metadata, spec }) {
    dropAnnotations(metadata, [...SPEC_ANNOTATIONS, ...STATUS_ANNOTATIONS]);
    spec.minReplicas ??= 1;
    spec.metrics ??= [cpuMetric(DEFAULT_CPU_PERCENT)];
    if (spec.behavior) defaultBehavior(spec.behavior);
  },

  prepare({ spec }, { old, server }) {
    if (!server.gates.HPAConfigurableTolerance) dropTolerances(spec.behavior, old?.spec.behavior);
  },

  check({ spec }, errors, { old, server }) {
    errors.at("spec", spec, () => checkSpec(spec, old?.spec, server, errors));
  },
});

export const autoscalerV1 = defineKind<ObjectHeader & { spec: v1.HorizontalPodAutoscalerSpec }>({
  name: dnsSubdomainFault,
  status: { currentReplicas: 0, desiredReplicas: 0 },
  subresources: { status },
  generation: ({ metadata, spec }) => [
    spec,
    ...SPEC_ANNOTATIONS.map((name) => metadata.annotations?.[V2_ANNOTATIONS + name]),
  ],
  generationGate: "HPAGeneration",

  defaults({ metadata, spec }) {
    spec.minReplicas ??= 1;
    if (!metadata.annotations?.[`${V2_ANNOTATIONS}metrics`]) {
      spec.targetCPUUtilizationPercentage ??= DEFAULT_CPU_PERCENT;
    }
  },

  prepare({ metadata }, { old }) {
    dropAnnotations(metadata, STATUS_ANNOTATIONS);
    if (old) keepAnnotations(metadata, old.metadata, STATUS_ANNOTATIONS);
  },

  // The server checks the v2 form, and reports its paths.
  check(object, errors, { old, server }) {
    errors.at("spec", specInV2(object, server), (spec) => checkSpec(spec, old?.spec, server, errors));
  },
});

/** With the metrics and behavior in the annotations. The server passes over those that it cannot read. */
function specInV2(object: ObjectHeader & { spec: v1.HorizontalPodAutoscalerSpec }, { pack }: Server): Spec | undefined {
  const kind = createSchemas(pack).find("autoscaling/v2", object.kind);
  if (!kind) return object.spec;
  const read = (annotations: Labels | undefined): Decoded<KubeObject> =>
    decode(kind, toAutoscalerV2({ ...object, metadata: { annotations }, status: {} }) as JsonObject);
  const annotated = read(object.metadata.annotations);
  return (annotated.typeErrors.length === 0 ? annotated : read(undefined)).object.spec as Spec;
}

function keepAnnotations(metadata: ObjectHeader["metadata"], old: ObjectHeader["metadata"], names: string[]): void {
  for (const name of names) {
    const kept = old.annotations?.[V2_ANNOTATIONS + name];
    if (kept) (metadata.annotations ??= {})[V2_ANNOTATIONS + name] = kept;
  }
}

function dropAnnotations(metadata: ObjectHeader["metadata"], names: string[]): void {
  if (!metadata.annotations) return;
  for (const name of names) delete metadata.annotations[V2_ANNOTATIONS + name];
  if (Object.keys(metadata.annotations).length === 0) delete metadata.annotations;
}

function checkSpec(spec: Spec, old: Spec | undefined, { gates }: Server, errors: FieldErrors): void {
  const { minReplicas = 1, maxReplicas, metrics } = spec;
  const least = gates.HPAScaleToZero || old?.minReplicas === 0 ? 0 : 1;
  if (minReplicas < least) errors.invalid("minReplicas", minReplicas, `expected ${least} or more`);
  const isMissing = maxReplicas === 0 && gates.usesDeclarativeReasons;
  if (isMissing) errors.required("maxReplicas");
  if (maxReplicas < minReplicas || (maxReplicas < 1 && !isMissing)) {
    errors.invalid("maxReplicas", maxReplicas, "expected at least 1, and no fewer than minReplicas");
  }
  if (minReplicas === 0 && metrics?.every(({ type }) => type !== "Object" && type !== "External")) {
    errors.forbidden("metrics", "scaling to zero needs an Object or External metric");
  }

  errors.at("scaleTargetRef", spec.scaleTargetRef, (target) => {
    checkObjectReference(target, errors);
    const isKept =
      old && old.scaleTargetRef.apiVersion === target.apiVersion && old.scaleTargetRef.kind === target.kind;
    if (gates.checksAutoscalerApiVersions && !isKept) {
      checkApiVersion(target, target.kind !== "ReplicationController", errors);
    }
  });
  errors.each("metrics", metrics, (metric) => checkMetric(metric, gates, errors));
  errors.at("behavior", spec.behavior, checkBehavior);
}
