import { copy, getKey, isObject, type Json, type JsonObject } from "../../kube/json.ts";

/** A field of v1's flat form: its name, its place in v2, and what v1 writes when v2 has nothing there. */
type Field = readonly [name: string, path: string, zero?: Json];

/** By a metric's source, in the order in which the server writes them. */
export type MetricForm = { readonly [source: string]: readonly Field[] };

const RESOURCE_TARGET: readonly Field[] = [
  ["name", "name", ""],
  ["targetAverageUtilization", "target.averageUtilization"],
  ["targetAverageValue", "target.averageValue"],
];
const RESOURCE_STATUS: readonly Field[] = [
  ["name", "name", ""],
  ["currentAverageUtilization", "current.averageUtilization"],
  ["currentAverageValue", "current.averageValue", "0"],
];
const OBJECT: readonly Field[] = [
  ["target", "describedObject"],
  ["metricName", "metric.name", ""],
];

export const METRIC_SPEC: MetricForm = {
  object: [
    ...OBJECT,
    ["targetValue", "target.value", "0"],
    ["selector", "metric.selector"],
    ["averageValue", "target.averageValue"],
  ],
  pods: [
    ["metricName", "metric.name", ""],
    ["targetAverageValue", "target.averageValue", "0"],
    ["selector", "metric.selector"],
  ],
  resource: RESOURCE_TARGET,
  containerResource: [...RESOURCE_TARGET, ["container", "container", ""]],
  external: [
    ["metricName", "metric.name", ""],
    ["metricSelector", "metric.selector"],
    ["targetValue", "target.value"],
    ["targetAverageValue", "target.averageValue"],
  ],
};

export const METRIC_STATUS: MetricForm = {
  object: [
    ...OBJECT,
    ["currentValue", "current.value", "0"],
    ["selector", "metric.selector"],
    ["averageValue", "current.averageValue"],
  ],
  pods: [
    ["metricName", "metric.name", ""],
    ["currentAverageValue", "current.averageValue", "0"],
    ["selector", "metric.selector"],
  ],
  resource: RESOURCE_STATUS,
  containerResource: [...RESOURCE_STATUS, ["container", "container", ""]],
  external: [
    ["metricName", "metric.name", ""],
    ["metricSelector", "metric.selector"],
    ["currentValue", "current.value", "0"],
    ["currentAverageValue", "current.averageValue"],
  ],
};

export function toFlatMetric(metric: JsonObject, form: MetricForm): JsonObject {
  return eachSource(metric, form, (source, fields) => {
    const flat: JsonObject = {};
    for (const [name, path, zero] of fields) {
      const [outer = "", inner] = path.split(".");
      flat[name] = (inner ? getKey(source[outer] as JsonObject, inner) : source[outer]) ?? zero;
    }
    if (isObject(flat.target)) flat.target = { kind: "", name: "", ...flat.target };
    return flat;
  });
}

export function fromFlatMetric(metric: JsonObject, form: MetricForm): JsonObject {
  return eachSource(metric, form, (flat, fields, name) => {
    const source: JsonObject = {};
    for (const [field, path, zero] of fields) {
      const [outer = "", inner] = path.split(".");
      const value = flat[field] ?? zero;
      source[outer] = inner ? { ...(source[outer] as JsonObject), [inner]: value } : value;
    }
    if (isObject(source.target)) source.target.type = targetType(name, source.target);
    return source;
  });
}

function eachSource(
  metric: JsonObject,
  form: MetricForm,
  convert: (source: JsonObject, fields: readonly Field[], name: string) => JsonObject,
): JsonObject {
  const converted: JsonObject = { type: metric.type ?? "" };
  for (const [name, fields] of Object.entries(form)) {
    const source = metric[name];
    if (isObject(source)) converted[name] = convert(source, fields, name);
  }
  return copy(converted);
}

/** v1 does not say which kind of target it means, so the fields that are set tell. */
function targetType(source: string, { value, averageValue, averageUtilization }: JsonObject): string {
  if (averageUtilization !== undefined) return "Utilization";
  const isValue = source === "object" ? averageValue === undefined : value !== undefined;
  return isValue ? "Value" : "AverageValue";
}
