import type { MetricIdentifier, MetricSpec, MetricTarget } from "../../../schemas/types/autoscaling-v2.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, pathSegmentFault } from "../../kube/names.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import type { Gates } from "../../release/gates.ts";
import { containerResourceNameFault } from "../checks/resources.ts";
import { checkRequiredName } from "../checks/values.ts";
import { checkApiVersion, checkObjectReference } from "./references.ts";

type SourceField = Exclude<keyof MetricSpec, "type">;

/** The field that each type of metric fills. The server looks into only the first that is present. */
const SOURCES = new Map<string, SourceField>([
  ["Object", "object"],
  ["External", "external"],
  ["Pods", "pods"],
  ["Resource", "resource"],
  ["ContainerResource", "containerResource"],
]);
const TARGET_TYPES = ["Utilization", "Value", "AverageValue"];

export function checkMetric(metric: MetricSpec, gates: Gates, errors: FieldErrors): void {
  const { type } = metric;
  const expected = SOURCES.get(type);
  if (!type) errors.required("type");
  if (!expected) errors.notSupported("type", type, [...SOURCES.keys()]);
  else if (!metric[expected]) errors.required(expected, `a metric of type ${type} is described here`);

  const present = [...SOURCES.values()].filter((field) => metric[field]);
  for (const field of present.length > 1 ? present : []) {
    if (field !== expected) errors.forbidden(field, "a metric has one source, the one that its type names");
  }
  const [first] = present;
  if (first) errors.at(first, metric, () => checkSource(metric, gates, errors));
}

function checkSource(metric: MetricSpec, gates: Gates, errors: FieldErrors): void {
  const { object, external, pods, resource, containerResource } = metric;
  const custom = object ?? external ?? pods;
  if (custom) checkCustomSource(custom.metric, custom.target, custom !== pods, errors);
  if (object) {
    errors.at("describedObject", object.describedObject, (described) => {
      checkObjectReference(described, errors);
      if (gates.checksAutoscalerApiVersions) checkApiVersion(described, false, errors);
    });
  } else if (external?.target.value && external.target.averageValue) {
    errors.forbidden("target.value", "set value or averageValue, not both");
  }
  if (custom) return;

  if (resource) {
    if (!resource.name) errors.required("name", 'expected a resource such as "cpu"');
    checkResourceTarget(resource.target, errors);
  } else if (containerResource) {
    checkRequiredName("name", containerResource.name, containerResourceNameFault, errors);
    checkRequiredName("container", containerResource.container, dnsLabelFault, errors);
    checkResourceTarget(containerResource.target, errors);
  }
}

function checkCustomSource(
  metric: MetricIdentifier,
  target: MetricTarget,
  takesValue: boolean,
  errors: FieldErrors,
): void {
  checkRequiredName("metric.name", metric.name, pathSegmentFault, errors);
  errors.at("target", target, checkTarget);
  if (!target.averageValue && !(takesValue && target.value)) {
    errors.required("target.averageValue", takesValue ? "set value or averageValue" : undefined);
  }
}

function checkResourceTarget(target: MetricTarget, errors: FieldErrors): void {
  errors.at("target", target, checkTarget);
  const hasUtilization = target.averageUtilization !== undefined;
  const remedy = "set either averageUtilization or averageValue";
  if (!hasUtilization && !target.averageValue) errors.required("target.averageUtilization", remedy);
  if (hasUtilization && target.averageValue) errors.forbidden("target.averageValue", remedy);
}

function checkTarget(target: MetricTarget, errors: FieldErrors): void {
  const { type, averageUtilization = 1 } = target;
  if (!type) errors.required("type");
  if (!TARGET_TYPES.includes(type)) errors.invalid("type", type, `expected one of ${TARGET_TYPES.join(", ")}`);
  for (const field of ["value", "averageValue"] as const) {
    const amount = target[field];
    if (amount && quantityOf(amount).sign <= 0) errors.invalid(field, amount, "expected more than 0");
  }
  if (averageUtilization < 1) errors.invalid("averageUtilization", averageUtilization, "expected a percentage above 0");
}
