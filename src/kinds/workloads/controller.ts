// What the kinds that keep Pods running have in common. Paths start inside their spec.
import type { PodTemplateSpec } from "../../../schemas/types/core-v1.ts";
import type { LabelSelector } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { compileSelector, selectsEverything } from "../../kube/selector.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkLabelSelector } from "../checks/labels.ts";
import { percentOf } from "../checks/values.ts";
import { dropDisabledFields } from "../pod/disabled-fields.ts";
import { checkTemplate } from "../pod/template.ts";
import type { Server, Write } from "../strategy.ts";

interface ControllerSpec {
  selector?: LabelSelector;
  template?: PodTemplateSpec;
}

interface Controller {
  spec: { template?: PodTemplateSpec };
}

export function prepareTemplate({ spec }: Controller, { old, server }: Write<Controller>): void {
  dropDisabledFields(spec.template?.spec, old?.spec.template?.spec, server);
}

export function checkSelectorIsKept(
  { spec }: { spec: ControllerSpec },
  old: { spec: ControllerSpec },
  errors: FieldErrors,
): void {
  checkImmutable("spec.selector", spec.selector, old.spec.selector, errors);
}

/** The selector and template of a Deployment or ReplicaSet. */
export function checkReplicatedPods(
  spec: ControllerSpec,
  old: ControllerSpec | undefined,
  errors: FieldErrors,
  server: Server,
): void {
  if (!checkRequiredSelector(spec, errors) || !spec.template) return;
  checkTemplate(spec.template, old?.template, errors, server);
  checkRunsForever(spec.template, errors);
}

/** Gives whether the server goes on to the template, which it does not after a malformed selector. */
export function checkRequiredSelector(spec: ControllerSpec, errors: FieldErrors): boolean {
  if (!spec.selector) errors.required("selector");
  checkSelectsSomething(spec, errors);
  if (checkSelectsTemplate(spec, errors)) return true;
  errors.invalid("selector", undefined, "the selector is malformed");
  return false;
}

export function checkSelectsSomething({ selector }: ControllerSpec, errors: FieldErrors): void {
  if (selector && selectsEverything(selector)) {
    errors.invalid("selector", undefined, "an empty selector would select every Pod: add matchLabels");
  }
}

/** Gives whether the selector is well formed. An absent one is, and matches nothing. */
export function checkSelectsTemplate({ selector, template }: ControllerSpec, errors: FieldErrors): boolean {
  const faults = errors.causes.length;
  errors.at("selector", selector, checkLabelSelector);
  if (errors.causes.length > faults) return false;
  if (!selector || !compileSelector(selector)(template?.metadata?.labels)) reportUnselectedTemplate(errors);
  return true;
}

export function reportUnselectedTemplate(errors: FieldErrors): void {
  errors.invalid("template.metadata.labels", undefined, "the selector must match these labels");
}

export function checkRunsForever({ spec }: PodTemplateSpec, errors: FieldErrors): void {
  const policy = spec?.restartPolicy;
  if (policy !== "Always") errors.notSupported("template.spec.restartPolicy", policy, ["Always"]);
  if (spec?.activeDeadlineSeconds !== undefined) {
    errors.forbidden("template.spec.activeDeadlineSeconds", "these Pods are meant to keep running: use a Job instead");
  }
}

/** Whether a count or percentage allows nothing. The server reads malformed text as a number, or else as 0. */
export function isZero(value: number | string | undefined): boolean {
  if (typeof value !== "string") return !value;
  return !(percentOf(value) ?? (/^[-+]?\d+$/.test(value) && Number(value)));
}
