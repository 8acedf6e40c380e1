import { type KubeConfig, type KubernetesObject, KubernetesObjectApi, makeInformer } from "@kubernetes/client-node";
import { LABEL, reconciler } from "./reconcile.ts";
import { SITE } from "./site.ts";

const RETRY_MS = 500;
const WATCHED = [
  { ...SITE, path: "/apis/example.com/v1/sites", selector: undefined },
  { apiVersion: "v1", kind: "ConfigMap", path: "/api/v1/configmaps", selector: LABEL },
  { apiVersion: "apps/v1", kind: "Deployment", path: "/apis/apps/v1/deployments", selector: LABEL },
];

/** Reconciles a Site whenever it or one of its objects changes. Resolves to a function that stops it. */
export async function startOperator(config: KubeConfig, log = console.error): Promise<() => Promise<void>> {
  const objects = KubernetesObjectApi.makeApiClient(config);
  const reconcile = reconciler(config);
  let isStopped = false;
  let queue = Promise.resolve();

  function retry(error: unknown, action: () => unknown): void {
    if (isStopped) return;
    log(error);
    setTimeout(() => isStopped || action(), RETRY_MS);
  }

  // What a Site owns has its name.
  function enqueue(changed: KubernetesObject): void {
    const { namespace = "", name = "" } = changed.metadata ?? {};
    queue = queue.then(() => reconcile(namespace, name)).catch((error) => retry(error, () => enqueue(changed)));
  }

  const informers = WATCHED.map(({ apiVersion, kind, path, selector }) => {
    const list = () => objects.list(apiVersion, kind, "", undefined, undefined, undefined, undefined, selector);
    const informer = makeInformer(config, path, list, selector);
    for (const event of ["add", "update", "delete"] as const) informer.on(event, enqueue);
    informer.on("error", (error) => retry(error, () => informer.start()));
    return informer;
  });
  await Promise.all(informers.map((informer) => informer.start()));

  return async () => {
    isStopped = true;
    await Promise.all(informers.map((informer) => informer.stop()));
    await queue;
  };
}
