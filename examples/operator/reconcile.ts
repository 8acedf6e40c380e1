import {
  CustomObjectsApi,
  type KubeConfig,
  type KubernetesObject,
  KubernetesObjectApi,
  PatchStrategy,
  setHeaderOptions,
} from "@kubernetes/client-node";
import { SITE, type Site } from "./site.ts";

/** On each object that a Site owns, with the Site's name. */
export const LABEL = "example.com/site";

const FINALIZER = "example.com/directory";
const MANAGER = "site-operator";
const DIRECTORY = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "directory", namespace: "sites" } };

/** Gives a function that brings the cluster into line with one Site. */
export function reconciler(config: KubeConfig): (namespace: string, name: string) => Promise<void> {
  const objects = KubernetesObjectApi.makeApiClient(config);
  const custom = config.makeApiClient(CustomObjectsApi);
  const patch = (body: KubernetesObject, strategy: PatchStrategy, force?: boolean) =>
    objects.patch(body, undefined, undefined, MANAGER, force, strategy);
  const merge = <T extends KubernetesObject>(body: T) => patch(body, PatchStrategy.MergePatch);

  return async (namespace, name) => {
    const site = await objects.read<Site>({ ...SITE, metadata: { namespace, name } }).catch((error) => {
      if (error.code !== 404) throw error;
    });
    if (!site) return;
    const { finalizers = [], deletionTimestamp, resourceVersion, generation } = site.metadata;
    const setFinalizers = (list: string[]) =>
      merge({ ...SITE, metadata: { namespace, name, resourceVersion, finalizers: list } });
    const enter = (host: string | null) => merge({ ...DIRECTORY, data: { [`${namespace}.${name}`]: host } });

    if (deletionTimestamp) {
      await enter(null);
      await setFinalizers(finalizers.filter((each) => each !== FINALIZER));
      return;
    }
    if (!finalizers.includes(FINALIZER)) await setFinalizers([...finalizers, FINALIZER]);
    await enter(site.spec.host ?? null);
    for (const owned of ownedBy(site)) await patch(owned, PatchStrategy.ServerSideApply, true);

    const status = { url: `https://${site.spec.host}`, observedGeneration: generation };
    await custom.patchNamespacedCustomObjectStatus(
      { group: "example.com", version: "v1", plural: "sites", namespace, name, body: { status } },
      setHeaderOptions("Content-Type", PatchStrategy.MergePatch),
    );
  };
}

function ownedBy({ metadata: { name, namespace, uid = "" }, spec }: Site) {
  const labels = { [LABEL]: name };
  const metadata = { name, namespace, labels, ownerReferences: [{ ...SITE, name, uid, controller: true }] };
  const container = {
    name: "web",
    image: "nginx:1.29",
    volumeMounts: [{ name: "page", mountPath: "/usr/share/nginx/html" }],
  };
  const template = {
    metadata: { labels },
    spec: { containers: [container], volumes: [{ name: "page", configMap: { name } }] },
  };
  return [
    { apiVersion: "v1", kind: "ConfigMap", metadata, data: { "index.html": spec.page } },
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      spec: { replicas: spec.replicas, selector: { matchLabels: labels }, template },
    },
  ];
}
