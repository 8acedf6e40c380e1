import type { PodCondition, PodStatus } from "../../../schemas/types/core-v1.ts";
import { copy } from "../../kube/json.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import { defineKind } from "../define-kind.ts";
import type { Write } from "../strategy.ts";
import { type Pod, podBasics } from "./basics.ts";
import { dropDisabledFields } from "./disabled-fields.ts";
import { mergeLabelKeys } from "./placement/label-keys.ts";
import { completePodLevelResources } from "./pod-level-defaults.ts";
import { qosClassOf } from "./qos.ts";
import { syncAppArmor } from "./security/profiles.ts";
import { dropDisabledStatusLate } from "./subresources/disabled-status.ts";
import { podEphemeralContainers } from "./subresources/ephemeral-containers.ts";
import { podResize } from "./subresources/resize.ts";
import { podStatus } from "./subresources/status.ts";
import { checkPodUpdate } from "./update.ts";
import { warnOfHostname, warnOfPod } from "./warnings/pods.ts";

export const pod = defineKind<Pod>({
  ...podBasics,
  subresources: { ephemeralcontainers: podEphemeralContainers, resize: podResize, status: podStatus },

  prepare(pod, write) {
    const { old, server } = write;
    const completesResources = server.gates.PodLevelResources && server.gates.PodLevelResourcesFixDefaulting;
    // A client that does not know the field must not remove it.
    if (completesResources && old?.spec.resources) pod.spec.resources ??= copy(old.spec.resources);
    if (completesResources && !old) completePodLevelResources(pod.spec);
    pod.status = old ? copy(old.status) : firstStatus(pod, write);
    if (old) dropDisabledStatusLate(pod.status, server.gates);
    dropDisabledFields(pod.spec, old?.spec, server);
    if (old) return;
    mergeLabelKeys(pod, server);
    syncAppArmor(pod, write);
  },

  checkUpdate: checkPodUpdate,

  // Validating admission sees the grace period that will apply.
  checkDeletion({ metadata, spec, status }, { request: { options } }) {
    if (!options || metadata.deletionTimestamp) return undefined;
    const isRunning = spec.nodeName && status?.phase !== "Succeeded" && status?.phase !== "Failed";
    const seconds = Number(options.gracePeriodSeconds ?? spec.terminationGracePeriodSeconds ?? 0);
    Object.assign(options, { gracePeriodSeconds: isRunning ? (seconds < 0 ? 1 : seconds) : 0 });
  },

  // Little in a Pod can change, so an update could not follow the advice.
  warnings(pod, advice, { old, server }) {
    if (old) return;
    warnOfHostname(pod, advice);
    warnOfPod(pod, advice, server.gates);
  },
});

function firstStatus({ spec, status }: Pod, { server }: Write<Pod>): PodStatus {
  const first: PodStatus = { phase: "Pending", qosClass: status?.qosClass ?? qosClassOf(spec, server) };
  if (!spec.schedulingGates) return first;
  const gated = {
    type: "PodScheduled",
    status: "False",
    lastProbeTime: null,
    lastTransitionTime: timestampOf(server.now()),
    reason: "SchedulingGated",
    message: "The Pod waits for its scheduling gates to be removed",
  };
  // The types do not know that an unset time is written as null.
  return { ...first, conditions: [gated as unknown as PodCondition] };
}
