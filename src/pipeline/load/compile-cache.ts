// The one cache of what is made from resources. Admissions that are given the same objects share it, an update makes
// only what changed, and an entry goes when its object does.
import { copy, deepFreeze, equal } from "../../kube/json.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";

interface Entry {
  readonly inputs: readonly unknown[];
  readonly value: unknown;
}

const entries = new WeakMap<object, Map<string, Entry>>();
const revisions = new WeakMap<object, KubeObject>();

/** What `make` gave for this `owner` and `purpose`, unless one of `inputs` is another value now. */
export function remember<T>(owner: object, purpose: string, inputs: readonly unknown[], make: () => T): T {
  const own = entries.get(owner) ?? new Map<string, Entry>();
  const known = own.get(purpose);
  if (known && areSame(known.inputs, inputs)) return known.value as T;
  const value = make();
  entries.set(owner, own.set(purpose, { inputs, value }));
  return value;
}

/** A frozen copy that stays the same object for as long as the resource is unchanged. Use it as an `owner`. */
export function revisionOf(resource: KubeObject): KubeObject {
  const known = revisions.get(resource);
  if (known && equal(known, resource)) return known;
  const revision = Object.isFrozen(resource) ? resource : deepFreeze(copy(resource));
  revisions.set(resource, revision);
  return revision;
}

/** Lets resources that were read anew keep the revisions of their namesakes, where they turn out to be equal. */
export function inheritRevisions(resources: readonly KubeObject[], earlier: readonly KubeObject[]): void {
  const unseen = resources.filter((resource) => !revisions.has(resource));
  if (unseen.length === 0 || earlier.length === 0) return;
  const byName = new Map(earlier.map((revision) => [nameOf(revision), revision]));
  for (const resource of unseen) {
    const namesake = byName.get(nameOf(resource));
    if (namesake) revisions.set(resource, namesake);
  }
}

export function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((each, index) => each === b[index]);
}

function nameOf(resource: KubeObject): string {
  return `${kindNameOf(resource)} ${resource.metadata.namespace ?? ""} ${resource.metadata.name}`;
}
