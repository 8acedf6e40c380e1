import type { KubeObject } from "../../kube/objects.ts";
import type { Change } from "../storage/history.ts";

/** Names a stored object, which may have changed or gone by the time it is looked at. */
export interface Key {
  /** Such as `pods` or `deployments.apps`. */
  readonly resource: string;
  readonly namespace: string;
  readonly name: string;
}

export interface Controller<T = KubeObject> {
  /** The objects to look at after a write. It runs within that write, so it only reads. */
  affectedBy(change: Change): Iterable<Key>;
  /** Takes a step towards what the object asks for. If it rejects, it is tried again after the next write. */
  reconcile(object: T): Promise<unknown>;
  /** Records a failure, once no other work is left that could remove its cause. */
  report?(object: T, problem: string): Promise<unknown>;
}

export function keyIn(
  resource: string,
  { metadata: { namespace = "", name = "" } }: Pick<KubeObject, "metadata">,
): Key {
  return { resource, namespace, name };
}

/** The object that a write was to: as it is now, or as it was if it has gone. */
export function subjectOf({ object, previous }: Change): KubeObject {
  return (object ?? previous) as KubeObject;
}

/** The written object, if it is one of `resource`. */
export function changedIn(resource: string, change: Change): Key[] {
  return change.resource === resource && change.object ? [keyIn(resource, change.object)] : [];
}
