import type { DaemonSetUpdateStrategy, RollingUpdateDaemonSet } from "../../../schemas/types/apps-v1.ts";
import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds, ObjectHeader } from "../../kube/objects.ts";
import { failure, type Status } from "../../kube/status.ts";
import { isUnchanged } from "../checks/changes.ts";
import { checkAtMost100Percent, checkCountOrPercent, checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus } from "../define-status.ts";
import { defaultTemplate } from "../pod/defaults.ts";
import { checkTemplate } from "../pod/template.ts";
import { warnOfTemplate } from "../pod/warnings/pods.ts";
import {
  checkRunsForever,
  checkSelectorIsKept,
  checkSelectsSomething,
  checkSelectsTemplate,
  isZero,
  prepareTemplate,
} from "./controller.ts";
import { daemonSetStatus } from "./status.ts";

/** A field of an earlier API version, which counts changes of the template. The server still keeps it, here. */
const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

const status = defineStatus({
  ...daemonSetStatus,
  refusal: unreadableGeneration,

  // To the server this annotation is a part of the spec.
  prepare({ metadata }, old) {
    const count = old.metadata.annotations?.[TEMPLATE_GENERATION] ?? "0";
    if (templateGenerationOf(metadata) !== undefined) (metadata.annotations ??= {})[TEMPLATE_GENERATION] = count;
  },
});

export const daemonSet = defineKind<Kinds["apps/v1/DaemonSet"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: { until: "sparesServiceAndSetNames" },
  status: { currentNumberScheduled: 0, numberMisscheduled: 0, desiredNumberScheduled: 0, numberReady: 0 },
  subresources: { status },
  refusal: unreadableGeneration,
  generation: ({ spec }) => spec,

  defaults({ metadata, spec }, server) {
    (metadata.annotations ??= {})[TEMPLATE_GENERATION] ??= "0";
    const strategy = (spec.updateStrategy ??= {});
    if ((strategy.type ??= "RollingUpdate") === "RollingUpdate") {
      (strategy.rollingUpdate ??= {}).maxUnavailable ??= 1;
    }
    if (strategy.rollingUpdate) {
      strategy.rollingUpdate.maxUnavailable ??= 0;
      strategy.rollingUpdate.maxSurge ??= 0;
    }
    spec.revisionHistoryLimit ??= 10;
    defaultTemplate(spec.template, server);
  },

  prepare(daemonSet, write) {
    const { metadata, spec } = daemonSet;
    const { old } = write;
    prepareTemplate(daemonSet, write);
    const sent = templateGenerationOf(metadata);
    if (sent === undefined) return;
    let count = sent > 1n ? sent : 1n;
    if (old) {
      count = (templateGenerationOf(old.metadata) ?? 0n) + (isUnchanged(spec.template, old.spec.template) ? 0n : 1n);
    }
    (metadata.annotations ??= {})[TEMPLATE_GENERATION] = String(count);
  },

  check({ spec }, errors, { old, server }) {
    errors.at("spec", spec, () => {
      checkSelectsSomething(spec, errors);
      checkSelectsTemplate(spec, errors);
      checkTemplate(spec.template, old?.spec.template, errors, server);
      checkRunsForever(spec.template, errors);
      errors.at("updateStrategy", spec.updateStrategy, checkStrategy);
      checkNonNegative("minReadySeconds", spec.minReadySeconds, errors);
      checkNonNegative("revisionHistoryLimit", spec.revisionHistoryLimit, errors);
    });
  },

  checkUpdate: checkSelectorIsKept,

  warnings({ spec: { template } }, advice, { old, server }) {
    if (!isUnchanged(template, old?.spec.template)) warnOfTemplate("spec.template", template, advice, server.gates);
  },
});

/** To the server this annotation is a field, so a bad one is a fault of decoding. */
function unreadableGeneration({ metadata }: ObjectHeader): Status | undefined {
  if (templateGenerationOf(metadata) !== undefined) return undefined;
  return failure(400, `metadata.annotations[${TEMPLATE_GENERATION}]: expected a whole number`);
}

function templateGenerationOf({ annotations }: ObjectMeta): bigint | undefined {
  const text = annotations?.[TEMPLATE_GENERATION] ?? "0";
  return /^[-+]?\d{1,19}$/.test(text) ? BigInt(text) : undefined;
}

function checkStrategy({ type, rollingUpdate }: DaemonSetUpdateStrategy, errors: FieldErrors): void {
  if (type === "RollingUpdate") errors.at("rollingUpdate", rollingUpdate, checkRollingUpdate);
  else if (type !== "OnDelete") errors.notSupported("", type, ["RollingUpdate", "OnDelete"]);
}

function checkRollingUpdate(rolling: RollingUpdateDaemonSet, errors: FieldErrors): void {
  for (const field of ["maxUnavailable", "maxSurge"] as const) {
    checkCountOrPercent(field, rolling[field], errors);
    checkAtMost100Percent(field, rolling[field], errors);
  }
  if (isZero(rolling.maxUnavailable) !== isZero(rolling.maxSurge)) return;
  if (isZero(rolling.maxSurge)) errors.required("maxUnavailable", "it cannot be 0 while maxSurge is 0");
  else errors.invalid("maxSurge", rolling.maxSurge, "to use maxSurge, set maxUnavailable to 0");
}
