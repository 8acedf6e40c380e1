import type { Container, PodSpec } from "../../../schemas/types/core-v1.ts";
import { copy } from "../../kube/json.ts";
import { allContainers } from "../../kube/pods.ts";
import {
  claimNameOf,
  type DatasetClaim,
  faultIn,
  findDatasetClaims,
  type Pod,
  type PodContext,
  volumesOf,
} from "./datasets.ts";
import { type FuseTemplate, fuseTemplateFor } from "./fuse-template.ts";
import { FUSE_CONTAINER, isFuseContainer, mountsOf } from "./mounts.ts";
import { waitForMounts } from "./wait-hooks.ts";

export const INJECTED_LABEL = "done.sidecar.fluid.io/inject";

/** Serves each dataset from a FUSE client inside the Pod, for nodes that have none. */
export async function injectSidecars(
  context: PodContext,
  first: readonly DatasetClaim[],
  isNative: boolean,
): Promise<void> {
  const pod = context.object;
  /** For each claim that a client mounts, the claims that cannot be served without it. */
  const dependants = new Map<string, Set<string>>();
  let index = pod.spec.containers.filter(isFuseContainer).length;

  // A client may itself mount a dataset, which the next round finds.
  for (let claims = first; claims.length > 0; claims = await findDatasetClaims(context)) {
    if (pod.metadata.labels?.["app.poststart.fluid.io/inject"] === "true") addApplicationHooks(pod, claims);
    for (const claim of claims) {
      const template = await fuseTemplateFor(claim, context);
      trackDependencies(claim, template, dependants);
      while (allContainers(pod).some(({ name }) => name.endsWith(`${FUSE_CONTAINER}-${index}`))) index++;
      inject(context, claim, template, `-${index++}`, isNative);
    }
  }
  Object.assign((pod.metadata.labels ??= {}), { [INJECTED_LABEL]: "true", "fluid.io/managed-by": "fluid" });
}

function trackDependencies(claim: DatasetClaim, { volumes }: FuseTemplate, dependants: Map<string, Set<string>>): void {
  const waiting = new Set(dependants.get(claim.claim)).add(claim.claim);
  for (const needed of volumes.flatMap((volume) => claimNameOf(volume) ?? [])) {
    if (waiting.has(needed)) throw faultIn(claim, `whose FUSE client mounts claim "${needed}", which closes a cycle`);
    dependants.set(needed, new Set([...(dependants.get(needed) ?? []), ...waiting]));
  }
}

/** Init containers get none: they cannot have hooks. */
function addApplicationHooks(pod: Pod, claims: readonly DatasetClaim[]): void {
  const volumes = volumesOf(pod, claims);
  for (const container of pod.spec.containers) {
    const paths = mountsOf([container], volumes).map(({ mountPath }) => mountPath);
    if (paths.length > 0) (container.lifecycle ??= {}).postStart ??= waitForMounts(paths);
  }
}

function inject(
  { object: pod, request }: PodContext,
  claim: DatasetClaim,
  template: FuseTemplate,
  suffix: string,
  isNative: boolean,
): void {
  const { spec } = pod;
  const volumes = volumesOf(pod, [claim]);
  for (const volume of volumes) {
    delete volume.persistentVolumeClaim;
    volume.hostPath = { path: [template.hostPath, template.subPath].filter(Boolean).join("/") };
  }
  const regularMounts = mountsOf(spec.containers, volumes);
  const initMounts = mountsOf(spec.initContainers, volumes);
  for (const mount of [...regularMounts, ...initMounts]) mount.mountPropagation = "HostToContainer";
  appendVolumes(spec, template, suffix);

  const prepend = (list: "containers" | "initContainers", container: Container): void => {
    (spec[list] ??= []).unshift(copy(container));
    const labels = (pod.metadata.labels ??= {});
    labels[`dataset-name.sidecar.fluid.io/${container.name}`] = claim.dataset;
    labels[`dataset-namespace.sidecar.fluid.io/${container.name}`] = request.namespace;
  };
  const sidecar = { ...template.container, name: FUSE_CONTAINER + suffix };
  if (isNative) {
    if (regularMounts.length + initMounts.length > 0) {
      prepend("initContainers", { ...sidecar, restartPolicy: "Always" });
    }
    return;
  }
  if (regularMounts.length > 0) prepend("containers", sidecar);
  if (initMounts.length > 0) prepend("initContainers", placeholderFor(sidecar));
}

/** An init container must end, and may have neither hooks nor probes. */
function placeholderFor({
  name,
  lifecycle,
  livenessProbe,
  readinessProbe,
  startupProbe,
  ...rest
}: Container): Container {
  return { name: `init-${name}`, ...rest, command: ["sleep"], args: ["2s"] };
}

function appendVolumes(spec: PodSpec, { container, volumes }: FuseTemplate, suffix: string): void {
  const taken = new Set(spec.volumes?.map(({ name }) => name));
  const renamed = new Map<string, string>();
  for (const volume of volumes) {
    const name = freeName(volume.name, suffix, taken);
    taken.add(name);
    renamed.set(volume.name, name);
    spec.volumes?.push({ ...volume, name });
  }
  for (const mount of container.volumeMounts ?? []) mount.name = renamed.get(mount.name) ?? mount.name;
}

function freeName(base: string, suffix: string, taken: ReadonlySet<string>): string {
  for (let attempt = 0; ; attempt++) {
    const ending = attempt === 0 ? suffix : `-fluid${attempt}${suffix}`;
    const name = base.slice(0, 63 - ending.length) + ending;
    if (!taken.has(name)) return name;
  }
}
