import { fluid } from "../../../src/plugins/index.ts";
import { claim, container, objectOf, pod } from "../objects.ts";

export const FLUID = "data.fluid.io/v1alpha1";
export const SERVERFUL = { "fuse.serverful.fluid.io/inject": "true" };
export const SERVERLESS = { "serverless.fluid.io/inject": "true" };

export const claimVolume = (claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } });
export const mountOf = (name) => ({ name, mountPath: `/${name}` });

/** The objects that Fluid keeps for one dataset, by role. */
export function dataset(name, { type = "alluxio", kind = "AlluxioRuntime", status = {}, runtime = {}, ...fuse } = {}) {
  return {
    claim: claim({}, { name, labels: { "fluid.io/s-any": "true" } }),
    dataset: objectOf(`${FLUID}/Dataset`, name, {
      metadata: { namespace: "default", uid: "the-uid" },
      status: { phase: "Bound", runtimes: [{ type }], ...status },
    }),
    runtime: objectOf(`${FLUID}/${kind}`, name, { metadata: { namespace: "default" }, ...runtime }),
    ...fuseObjects(name, fuse),
  };
}

function fuseObjects(
  name,
  { suffix = "fuse", mount = "alluxio-fuse-mount", attributes = {}, client = {}, volumes = [] },
) {
  const onHost = (volume, path) => ({ name: volume, hostPath: { path } });
  const mounted = [
    onHost(mount, `/mnt/${name}`),
    onHost("cache-dir", "/cache"),
    onHost("alluxio-fuse-device", "/dev/fuse"),
    ...volumes,
  ];
  const containers = [
    container({
      name: "fuse",
      image: "fuse:1",
      volumeMounts: mounted.map((volume) => mountOf(volume.name)),
      ...client,
    }),
  ];
  const volumeAttributes = { fluid_path: `/mnt/${name}/alluxio-fuse`, mount_type: "fuse.alluxio-fuse", ...attributes };
  return {
    daemonSet: objectOf("apps/v1/DaemonSet", `${name}-${suffix}`, {
      spec: { template: { spec: { containers, volumes: [...mounted, onHost("unused", "/")] } } },
    }),
    volume: objectOf("v1/PersistentVolume", `default-${name}`, {
      spec: { csi: { driver: "fuse.csi.fluid.io", volumeHandle: name, volumeAttributes } },
    }),
  };
}

export function withDatasets(datasets, options = {}) {
  return {
    resources: datasets.flatMap((objects) => Object.values(objects).filter(Boolean)),
    plugins: [fluid(options)],
  };
}

/** A Pod whose container mounts each of the claims. */
export function reader(claims, labels, { annotations = undefined, ...spec } = {}) {
  const containers = [container({ volumeMounts: claims.map(mountOf) })];
  return pod({ containers, volumes: claims.map(claimVolume), ...spec }, { labels, annotations });
}
