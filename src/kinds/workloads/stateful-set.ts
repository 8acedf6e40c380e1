import type {
  RollingUpdateStatefulSetStrategy,
  StatefulSetSpec,
  StatefulSetUpdateStrategy,
} from "../../../schemas/types/apps-v1.ts";
import type { PersistentVolumeClaim, PodTemplateSpec } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { warnOfClaimSize } from "../advice/amounts.ts";
import { isUnchanged } from "../checks/changes.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import {
  checkAtMost100Percent,
  checkCountOrPercent,
  checkEnum,
  checkName,
  checkNonNegative,
  fails,
} from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defaultTemplate } from "../pod/defaults.ts";
import { checkTemplate, checkTemplateMetadata } from "../pod/template.ts";
import { warnOfWorkload } from "../pod/warnings/pods.ts";
import { checkClaimSpec, defaultClaimSpec } from "../storage/claim-spec.ts";
import type { Server } from "../strategy.ts";
import { checkRequiredSelector, checkRunsForever, isZero, prepareTemplate } from "./controller.ts";
import { statefulSetStatus } from "./status.ts";

const RETENTION_POLICIES = ["Retain", "Delete"];
const IMMUTABLE_FIELDS = ["selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates"] as const;

const GATED_FIELDS: readonly GatedFields<StatefulSetSpec>[] = [
  {
    gate: "MaxUnavailableStatefulSet",
    fields: ["maxUnavailable"],
    holders: (spec) => [spec.updateStrategy?.rollingUpdate],
  },
  { gate: "StatefulSetAutoDeletePVC", fields: ["persistentVolumeClaimRetentionPolicy"] },
];

export const statefulSet = defineKind<Kinds["apps/v1/StatefulSet"]>({
  // The name starts each Pod's hostname.
  name: dnsLabelFault,
  status: { replicas: 0, availableReplicas: 0 },
  subresources: { status: statefulSetStatus },
  generation: ({ spec }) => spec,

  defaults({ spec }, server) {
    spec.replicas ??= 1;
    spec.podManagementPolicy ??= "OrderedReady";
    const strategy = (spec.updateStrategy ??= {});
    if (!strategy.type) strategy.rollingUpdate ??= {};
    strategy.type ??= "RollingUpdate";
    if (strategy.rollingUpdate) strategy.rollingUpdate.partition ??= 0;
    if (strategy.rollingUpdate && server.gates.MaxUnavailableStatefulSet) strategy.rollingUpdate.maxUnavailable ??= 1;
    spec.revisionHistoryLimit ??= 10;
    if (server.gates.StatefulSetAutoDeletePVC) {
      const retention = (spec.persistentVolumeClaimRetentionPolicy ??= {});
      retention.whenDeleted ??= "Retain";
      retention.whenScaled ??= "Retain";
    }
    spec.volumeClaimTemplates?.forEach(defaultClaimTemplate);
    defaultTemplate(spec.template, server);
  },

  prepare(statefulSet, write) {
    prepareTemplate(statefulSet, write);
    dropDisabled(GATED_FIELDS, statefulSet.spec, write.old?.spec, write.server.gates);
  },

  check(statefulSet, errors, { old, server }) {
    const canRecreate = server.gates.StatefulSetRecreateStrategy || old?.spec.updateStrategy?.type === "Recreate";
    errors.at("spec", statefulSet.spec, (spec) => {
      const { podManagementPolicy: policy, persistentVolumeClaimRetentionPolicy: retention } = spec;
      if (policy !== "OrderedReady" && policy !== "Parallel") {
        errors.invalid("podManagementPolicy", policy, "expected OrderedReady or Parallel");
      }
      errors.at("updateStrategy", spec.updateStrategy, (strategy) => checkStrategy(strategy, canRecreate, errors));
      checkEnum("persistentVolumeClaimRetentionPolicy.whenDeleted", retention?.whenDeleted, RETENTION_POLICIES, errors);
      checkEnum("persistentVolumeClaimRetentionPolicy.whenScaled", retention?.whenScaled, RETENTION_POLICIES, errors);
      checkNonNegative("replicas", spec.replicas, errors);
      checkNonNegative("minReadySeconds", spec.minReadySeconds, errors);
      checkNonNegative("ordinals.start", spec.ordinals?.start, errors);
      if (checkRequiredSelector(spec, errors)) checkPods(spec, old?.spec, errors, server);
      checkRunsForever(spec.template, errors);

      // These cannot change, so an old object's faults in them must not block its updates.
      if (old) return;
      if (server.gates.checksStatefulSetServiceName && spec.serviceName) {
        checkName("serviceName", spec.serviceName, dnsLabelFault, errors);
      }
      if (!server.gates.checksStatefulSetTemplates) return;
      errors.each("volumeClaimTemplates", spec.volumeClaimTemplates, (claim) =>
        errors.at("spec", claim.spec, (claimSpec) => checkClaimSpec(claimSpec, server.gates, errors)),
      );
    });
  },

  checkUpdate({ spec }, old, errors, { server }) {
    const fields = server.gates.hasMutableRevisionHistoryLimit
      ? IMMUTABLE_FIELDS
      : ([...IMMUTABLE_FIELDS, "revisionHistoryLimit"] as const);
    const changed = fields.filter((field) => !isUnchanged(spec[field], old.spec[field]));
    if (changed.length > 0) {
      errors.forbidden("spec", `${changed.join(", ")} cannot change: create the StatefulSet anew`);
    }
  },

  warnings(statefulSet, advice, write) {
    const { volumeClaimTemplates: claims, revisionHistoryLimit = 0 } = statefulSet.spec;
    warnOfWorkload(statefulSet, advice, write);
    // The server gets this step wrong, in a different way on an update.
    advice.each("spec.volumeClaimTemplates", claims, ({ spec }) =>
      advice.at(write.old ? "Spec" : "", spec, warnOfClaimSize),
    );
    if (revisionHistoryLimit < 0 && write.server.gates.warnsOfNegativeHistory) {
      advice.warn("spec.revisionHistoryLimit", "a negative limit keeps every revision for ever");
    }
  },
});

function defaultClaimTemplate(claim: PersistentVolumeClaim): void {
  Object.assign(claim, {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    status: { phase: "Pending", ...claim.status },
  });
  if (claim.spec) defaultClaimSpec(claim.spec);
}

function checkStrategy(
  { type, rollingUpdate }: StatefulSetUpdateStrategy,
  canRecreate: boolean,
  errors: FieldErrors,
): void {
  const types = ["RollingUpdate", "OnDelete", ...(canRecreate ? ["Recreate"] : [])];
  if (type === "RollingUpdate") errors.at("rollingUpdate", rollingUpdate, checkRollingUpdate);
  else if (!types.includes(type ?? "")) errors.invalid("", type, `expected the type ${types.join(" or ")}`);
  else if (rollingUpdate) errors.invalid("rollingUpdate", undefined, "remove it, or use type: RollingUpdate");
}

function checkRollingUpdate(
  { partition, maxUnavailable }: RollingUpdateStatefulSetStrategy,
  errors: FieldErrors,
): void {
  checkNonNegative("partition", partition, errors);
  if (maxUnavailable === undefined) return;
  checkCountOrPercent("maxUnavailable", maxUnavailable, errors);
  checkAtMost100Percent("maxUnavailable", maxUnavailable, errors);
  if (isZero(maxUnavailable)) errors.invalid("maxUnavailable", maxUnavailable, "expected more than 0");
}

/** Older servers do not check the pod spec, and none does if the old one has faults. */
function checkPods(spec: StatefulSetSpec, old: StatefulSetSpec | undefined, errors: FieldErrors, server: Server): void {
  const checkOld = (pods: PodTemplateSpec, oldErrors: FieldErrors): void =>
    checkTemplate(pods, pods, oldErrors, server);
  if (!server.gates.checksStatefulSetTemplates || (old && fails(asCreated(old), checkOld))) {
    checkTemplateMetadata(spec.template, old?.template, errors, server);
  } else checkTemplate(asCreated(spec), old?.template, errors, server);
}

/** The template as the controller completes it: with a volume for each claim, and its own hostname and subdomain. */
function asCreated({ template, volumeClaimTemplates: claims = [] }: StatefulSetSpec): PodTemplateSpec {
  if (!template.spec) return template;
  const names = new Set(claims.map(({ metadata }) => metadata?.name ?? ""));
  const volumes = [
    ...Array.from(names, (name) => ({ name, persistentVolumeClaim: { claimName: name } })),
    ...(template.spec.volumes ?? []).filter(({ name }) => !names.has(name)),
  ];
  return { ...template, spec: { ...template.spec, volumes, hostname: undefined, subdomain: undefined } };
}
