import type { Container, Volume } from "../../../schemas/types/core-v1.ts";
import { copy, getKey } from "../../kube/json.ts";
import { type DatasetClaim, faultIn, type PodContext } from "./datasets.ts";
import { waitForFuse } from "./wait-hooks.ts";

/** A dataset's FUSE client, as a copy that suits one Pod. */
export interface FuseTemplate {
  readonly container: Container;
  volumes: Volume[];
  /** Where the client mounts the dataset on the node. */
  hostPath: string;
  readonly subPath: string | undefined;
}

const DAEMON_SET_SUFFIXES = { jindo: "jindofs-fuse", cache: "client" };
/** By a PersistentVolume's `mount_type`. */
const HOST_MOUNTS = {
  alluxio: "alluxio-fuse-mount",
  "fuse.alluxio-fuse": "alluxio-fuse-mount",
  goosefs: "goosefs-fuse-mount",
  "fuse.goosefs-fuse": "goosefs-fuse-mount",
  jindo: "jindofs-fuse-mount",
  "fuse.jindofs-fuse": "jindofs-fuse-mount",
  juicefs: "juicefs-fuse-mount",
  JuiceFS: "juicefs-fuse-mount",
};
const CACHE_VOLUME = /^(?:datavolume-|volume-localtime|cache-dir|mem|ssd|hdd)/;
const HOST_MOUNT_VOLUME = /^(?:(?:alluxio|goosefs|jindofs|juicefs|thin|efc)-fuse-mount|efc-sock)/;
const DEVICE_VOLUME = /^[a-z]+-fuse-device/;

export async function fuseTemplateFor(claim: DatasetClaim, context: PodContext): Promise<FuseTemplate> {
  const { metadata } = context.object;
  const { labels = {} } = metadata;
  const [template, mountPath] = await readTemplate(claim, context);
  const { container } = template;

  if (labels["cachedir.sidecar.fluid.io/inject"] !== "true") dropVolumes(template, CACHE_VOLUME);
  if (labels["unprivileged.sidecar.fluid.io/inject"] === "true") dropPrivileges(template);
  if (labels["fuse.sidecar.poststart.fluid.io/inject"] !== "false") {
    (container.lifecycle ??= {}).postStart = waitForFuse(mountPath, template.subPath);
  }
  if (isScrapedAsSidecar(claim)) (metadata.annotations ??= {})["prometheus.fuse.fluid.io/scrape"] ??= "true";
  else container.ports = nonEmpty(container.ports?.filter(({ name }) => !name?.endsWith("-metrics")));
  if (metadata.annotations?.["default.fuse-sidecar.fluid.io/host-mount-path-mode"] === "random-suffix") {
    moveInto(uniqueDirectory(context), template);
  }
  return template;
}

async function readTemplate(
  claim: DatasetClaim,
  { cluster, request }: PodContext,
): Promise<[FuseTemplate, mountPath: string]> {
  const daemonSetName = `${claim.dataset}-${getKey(DAEMON_SET_SUFFIXES, claim.type) ?? "fuse"}`;
  const daemonSet = await cluster.get("apps/v1/DaemonSet", daemonSetName);
  if (!daemonSet) throw faultIn(claim, `whose FUSE DaemonSet "${daemonSetName}" does not exist`);

  const volumeName = `${request.namespace}-${claim.dataset}`;
  const volume = await cluster.get("v1/PersistentVolume", volumeName);
  if (!volume) throw faultIn(claim, `whose PersistentVolume "${volumeName}" does not exist`);
  const {
    fluid_path: hostPath,
    mount_type: type = "",
    fluid_sub_path: subPath,
  } = volume.spec.csi?.volumeAttributes ?? {};
  if (!hostPath) throw faultIn(claim, `whose PersistentVolume "${volumeName}" has no CSI attribute fluid_path`);

  const { containers = [], volumes = [] } = daemonSet.spec.template.spec ?? {};
  const container = copy(containers[0]) as Container | undefined;
  const mounts = container?.volumeMounts ?? [];
  const mountName = getKey(HOST_MOUNTS, type) ?? "thin-fuse-mount";
  const mount = mounts.find(({ name }) => name === mountName);
  if (!container || !mount) throw faultIn(claim, `whose FUSE DaemonSet "${daemonSetName}" does not mount ${mountName}`);

  const mounted = volumes.filter(({ name }) => mounts.some((each) => each.name === name));
  return [{ container, volumes: copy(mounted) as Volume[], hostPath, subPath }, mount.mountPath];
}

function dropVolumes(template: FuseTemplate, names: RegExp): void {
  const isKept = ({ name }: { name: string }): boolean => !names.test(name);
  template.volumes = template.volumes.filter(isKept);
  template.container.volumeMounts = nonEmpty(template.container.volumeMounts?.filter(isKept));
}

function dropPrivileges(template: FuseTemplate): void {
  dropVolumes(template, HOST_MOUNT_VOLUME);
  dropVolumes(template, DEVICE_VOLUME);
  const { securityContext = {} } = template.container;
  delete securityContext.privileged;
  const { capabilities = {} } = securityContext;
  capabilities.add = nonEmpty(capabilities.add?.filter((name) => name !== "SYS_ADMIN"));
}

function isScrapedAsSidecar({ type, runtime }: DatasetClaim): boolean {
  const targets = runtime.spec?.fuse?.metrics?.scrapeTarget?.split(",") ?? [];
  return type === "jindo" && targets.some((target) => ["Sidecar", "All"].includes(target.trim()));
}

function uniqueDirectory({ object: { metadata }, now, random }: PodContext): string {
  const owner = metadata.name || `${metadata.generateName}--generate-name`;
  const noise = Math.floor(random() * 2 ** 32)
    .toString(16)
    .padStart(8, "0");
  return `${owner}/${now().getTime()}000-${noise}`;
}

/** The client mounts one level below its host volume, so the new directory goes in above that level. */
function moveInto(directory: string, template: FuseTemplate): void {
  const steps = template.hostPath.split("/").filter(Boolean);
  template.hostPath = `/${steps.toSpliced(-1, 0, directory).join("/")}`;
  for (const { name, hostPath } of template.volumes) {
    if (hostPath && HOST_MOUNT_VOLUME.test(name)) hostPath.path += `/${directory}`;
  }
}

function nonEmpty<T>(items: T[] | undefined): T[] | undefined {
  return items?.length ? items : undefined;
}
