import type { MetricSpec } from "../../../schemas/types/autoscaling-v2.ts";
import { copy, isObject, type Json, type JsonObject, nestsTooDeep } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { jsonIn } from "../checks/annotated-json.ts";
import { fromFlatMetric, METRIC_SPEC, METRIC_STATUS, toFlatMetric } from "./metric-versions.ts";

export const DEFAULT_CPU_PERCENT = 80;
/** In v1, what only v2 can express is kept as JSON in annotations with this prefix. */
export const V2_ANNOTATIONS = "autoscaling.alpha.kubernetes.io/";

/** Of the fields in those annotations, by their lower case. */
const FIELD_NAMES = new Map(
  [
    ...Object.entries(METRIC_SPEC).flatMap(([source, fields]) => [source, ...fields.map(([name]) => name)]),
    ...["type", "apiVersion", "kind", "scaleUp", "scaleDown", "stabilizationWindowSeconds", "selectPolicy"],
    ...["policies", "value", "periodSeconds", "tolerance"],
  ].map((name) => [name.toLowerCase(), name]),
);

export function cpuMetric(averageUtilization: number): MetricSpec {
  return { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization } } };
}

export function toAutoscalerV1(object: KubeObject): KubeObject {
  const { metrics, behavior, ...spec } = objectOr(object.spec);
  const { currentMetrics, conditions, ...status } = objectOr(object.status);
  const [targets, readings] = [objectsIn(metrics), objectsIn(currentMetrics)];
  const isCpuTarget = (metric: JsonObject): boolean => cpuPercent(metric, "target") !== undefined;

  const extras = {
    metrics: targets.filter((each) => !isCpuTarget(each)).map((each) => toFlatMetric(each, METRIC_SPEC)),
    "current-metrics": readings.map((each) => toFlatMetric(each, METRIC_STATUS)),
    conditions: objectsIn(conditions).map(({ type, status, ...rest }) => ({
      type,
      status,
      lastTransitionTime: null,
      ...rest,
    })),
    behavior: isObject(behavior)
      ? { ScaleUp: toGoRules(behavior.scaleUp), ScaleDown: toGoRules(behavior.scaleDown) }
      : [],
  };
  const annotations = { ...object.metadata?.annotations };
  for (const [name, value] of Object.entries(extras)) {
    if (!Array.isArray(value) || value.length > 0) annotations[V2_ANNOTATIONS + name] = stringifyJson(value);
  }

  spec.targetCPUUtilizationPercentage = cpuPercent(targets.find(isCpuTarget), "target");
  status.currentCPUUtilizationPercentage = readings
    .map((each) => cpuPercent(each, "current"))
    .findLast(Number.isInteger);
  status.currentReplicas ??= 0;
  return assembled(object, "autoscaling/v1", annotations, spec, status);
}

export function toAutoscalerV2(object: KubeObject): KubeObject {
  const { targetCPUUtilizationPercentage: target, ...spec } = objectOr(object.spec);
  const { currentCPUUtilizationPercentage: averageUtilization, ...status } = objectOr(object.status);
  const annotations = { ...object.metadata?.annotations };
  const take = (name: string): Json | undefined => {
    const text = annotations[V2_ANNOTATIONS + name];
    delete annotations[V2_ANNOTATIONS + name];
    return text === undefined ? undefined : readAnnotation(text);
  };

  const metrics = objectsIn(take("metrics")).map((each) => fromFlatMetric(each, METRIC_SPEC));
  if (target !== undefined || metrics.length === 0) {
    metrics.push(cpuMetric(Number(target ?? DEFAULT_CPU_PERCENT)) as unknown as JsonObject);
  }
  spec.metrics = metrics;
  const behavior = objectOr(take("behavior"));
  if (behavior.scaleUp || behavior.scaleDown) spec.behavior = behavior;

  const readings = objectsIn(take("current-metrics")).map((each) => fromFlatMetric(each, METRIC_STATUS));
  if (readings.length === 0 && averageUtilization !== undefined) {
    readings.push({ type: "Resource", resource: { name: "cpu", current: { averageUtilization } } });
  }
  status.currentMetrics = readings.length > 0 ? readings : null;
  const conditions = objectsIn(take("conditions"));
  if (conditions.length > 0) status.conditions = conditions;
  if (!status.currentReplicas) delete status.currentReplicas;
  return assembled(object, "autoscaling/v2", annotations, spec, status);
}

function assembled(
  object: KubeObject,
  apiVersion: string,
  annotations: Record<string, string>,
  spec: JsonObject,
  status: JsonObject,
): KubeObject {
  const metadata = { ...object.metadata, annotations: Object.keys(annotations).length > 0 ? annotations : undefined };
  return copy({ ...object, apiVersion, metadata, spec, status });
}

function cpuPercent(metric: JsonObject | undefined, side: "target" | "current"): Json | undefined {
  const resource = objectOr(metric?.resource);
  return metric?.type === "Resource" && resource.name === "cpu"
    ? objectOr(resource[side]).averageUtilization
    : undefined;
}

/** The server writes this annotation from its internal type, with Go's names and nulls. */
function toGoRules(rules: Json | undefined): Json {
  if (!isObject(rules)) return null;
  const policies = objectsIn(rules.policies).map(({ type, value, periodSeconds }) => ({
    Type: type,
    Value: value,
    PeriodSeconds: periodSeconds,
  }));
  return {
    StabilizationWindowSeconds: rules.stabilizationWindowSeconds ?? null,
    SelectPolicy: rules.selectPolicy ?? null,
    Policies: policies.length > 0 ? policies : null,
    Tolerance: rules.tolerance ?? null,
  };
}

/** The server drops an annotation that it cannot read. */
function readAnnotation(text: string): Json | undefined {
  const value = jsonIn(text);
  return nestsTooDeep(value) ? undefined : withKnownCase(value);
}

/** Go reads a field's name in any case, and null as absent. */
function withKnownCase(value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => withKnownCase(item) ?? null);
  if (!isObject(value)) return value ?? undefined;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) =>
      name === "matchLabels" ? [name, item] : [FIELD_NAMES.get(name.toLowerCase()) ?? name, withKnownCase(item)],
    ),
  );
}

function objectOr(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}
