// The server's advice on a Pod, and on the template in a workload.
import type { PodSpec, PodTemplateSpec } from "../../../../schemas/types/core-v1.ts";
import { dnsLabelFault } from "../../../kube/names.ts";
import type { ObjectHeader } from "../../../kube/objects.ts";
import type { Gates } from "../../../release/gates.ts";
import { warnOfIp } from "../../advice/addresses.ts";
import type { Advice } from "../../advice/advice.ts";
import { warnOfPartBytes } from "../../advice/amounts.ts";
import { isRepeat } from "../../checks/values.ts";
import type { Write } from "../../strategy.ts";
import { warnOfAppArmorAnnotations, warnOfOldAnnotations } from "./annotations.ts";
import { warnOfContainers } from "./containers.ts";
import { warnOfPlacement } from "./placement.ts";
import { warnOfVolume } from "./volumes.ts";

type Workload = ObjectHeader & { spec: { template?: PodTemplateSpec } };

/** The `warnings` of a kind that keeps a template in its spec, and names Pods after itself. */
export function warnOfWorkload(workload: Workload, advice: Advice, write: Write<Workload>): void {
  if (!write.old) warnOfHostname(workload, advice);
  if (hasNewSpec(workload, write)) warnOfTemplate("spec.template", workload.spec.template, advice, write.server.gates);
}

/** An update that leaves the spec alone is not given the same advice again. */
export function hasNewSpec({ metadata }: ObjectHeader, { old }: Write<ObjectHeader>): boolean {
  return !old || old.metadata.generation !== metadata.generation;
}

export function warnOfHostname({ metadata }: ObjectHeader, advice: Advice): void {
  if (!dnsLabelFault(metadata.name ?? "")) return;
  advice.warn("metadata.name", "it becomes part of a Pod's hostname, so keep to 63 characters and leave out dots");
}

export function warnOfTemplate(
  path: string,
  template: PodTemplateSpec | undefined,
  advice: Advice,
  gates: Gates,
): void {
  advice.at(path, template, (pod) => {
    warnOfPod(pod, advice, gates);
    warnOfAppArmorAnnotations(pod, advice, gates);
  });
}

export function warnOfPod(pod: PodTemplateSpec, advice: Advice, gates: Gates): void {
  warnOfOldAnnotations(pod, advice);
  advice.at("spec", pod.spec, (spec) => {
    warnOfPlacement(spec, advice, gates);
    advice.each("volumes", spec.volumes, (volume) => warnOfVolume(volume, advice, gates));
    warnOfContainers(spec, advice, gates);
    warnOfPartBytes("overhead", spec.overhead, "memory", advice);
    warnOfPartBytes("overhead", spec.overhead, "ephemeral-storage", advice);
    if (spec.imagePullSecrets) warnOfPullSecrets(spec, advice);
    if (spec.hostAliases || spec.dnsConfig) warnOfAddresses(spec, advice, gates);
    if ((spec.terminationGracePeriodSeconds ?? 0) < 0) {
      advice.warn("terminationGracePeriodSeconds", "a negative period counts as 1 second");
    }
  });
}

function warnOfPullSecrets({ imagePullSecrets }: PodSpec, advice: Advice): void {
  const seen = new Set<string>();
  advice.each("imagePullSecrets", imagePullSecrets, ({ name }) => {
    if (!name) advice.warn("name", "it is empty, so it names no Secret");
    else if (isRepeat(seen, name)) advice.warn("name", `${JSON.stringify(name)} is listed twice`);
  });
}

function warnOfAddresses({ hostAliases, dnsConfig }: PodSpec, advice: Advice, gates: Gates): void {
  const seen = new Set<string | undefined>();
  advice.each("hostAliases", hostAliases, ({ ip }) => {
    if (isRepeat(seen, ip)) advice.warn("ip", `"${ip}" is listed twice: give one entry all its hostnames`);
    if (gates.warnsOfAddressSpelling) warnOfIp("ip", ip, advice);
  });
  if (!gates.warnsOfAddressSpelling) return;
  advice.each("dnsConfig.nameservers", dnsConfig?.nameservers, (ip) => warnOfIp("", ip, advice));
}
