import type { Awaitable } from "../../kube/awaitable.ts";
import { equal } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { ResourceError } from "../../kube/resource-error.ts";
import { isPolicyResource } from "../../plugins/engines.ts";
import type { Cluster } from "../cluster.ts";
import { hasCondition } from "../registry/conditions.ts";
import { DEFINITIONS } from "../registry/traits.ts";
import type { Change } from "../storage/history.ts";
import { keyOf } from "../storage/storage.ts";
import { definitionsIn, reconcileDefinitions } from "./reconcile.ts";

const NO_WARNINGS: readonly string[] = [];

/** Keeps the admission loaded with the stored CRDs and policies. All else it reads from storage as it goes. */
export class Loader {
  readonly #cluster: Cluster;
  /** The resources that were given but cannot be stored, as no CRD defines them. */
  readonly #fixed: readonly KubeObject[];
  readonly #policies = new Map<string, KubeObject>();
  /** By name. One stays the same object while only its CRD's status changes, and so is not compiled again. */
  #definitions = new Map<string, KubeObject>();
  readonly #unusable = new WeakSet<object>();
  readonly #warnings: string[] = [];
  #isStale = false;
  #loading: Promise<readonly string[]> | undefined;

  constructor(cluster: Cluster, fixed: readonly KubeObject[]) {
    this.#cluster = cluster;
    this.#fixed = fixed;
  }

  follow({ resource, object, previous }: Change): void {
    const changed = (object ?? previous) as KubeObject;
    if (isPolicyResource(changed)) {
      const key = `${resource}/${keyOf(changed)}`;
      if (object) this.#policies.set(key, object);
      else this.#policies.delete(key);
      this.#isStale = true;
    }
    const { storage } = this.#cluster;
    // A CRD that is being deleted waits for its last object.
    if (resource === DEFINITIONS || (!object && storage.get(DEFINITIONS, "", resource)?.metadata.deletionTimestamp))
      this.#isStale = true;
  }

  /** Has the next `catchUp` load, whatever has changed. */
  expire(): void {
    this.#isStale = true;
  }

  /** One stored resource that cannot be loaded must not hold up the others. Whoever wrote it is told. */
  skip({ resource, message }: ResourceError): true {
    if (!this.#unusable.has(resource)) this.#warnings.push(`it is stored, but has no effect: ${message}`);
    this.#unusable.add(resource);
    return true;
  }

  catchUp(): Awaitable<readonly string[]> {
    if (this.#isStale) this.#loading ??= this.#load().finally(() => (this.#loading = undefined));
    // A write may have come after the last look at storage, and before this promise is dropped.
    return this.#loading?.then(async (warnings) => [...warnings, ...(await this.catchUp())]) ?? NO_WARNINGS;
  }

  async #load(): Promise<readonly string[]> {
    // Its own writes may free a name that another CRD waits for.
    while (this.#isStale) {
      this.#isStale = false;
      reconcileDefinitions(this.#cluster);
    }
    await this.#cluster.admission.update([
      ...this.#fixed,
      ...this.#establishedDefinitions(),
      ...this.#policies.values(),
    ]);
    return this.#warnings.splice(0);
  }

  #establishedDefinitions(): Iterable<KubeObject> {
    const established = definitionsIn(this.#cluster).filter((crd) => hasCondition(crd, "Established"));
    this.#definitions = new Map(
      established.map(({ apiVersion, kind, metadata: { name = "" }, spec, status }) => {
        const served = { apiVersion, kind, metadata: { name }, spec: { ...spec, names: status.acceptedNames } };
        const known = this.#definitions.get(name);
        return [name, known && equal(known, served) ? known : served];
      }),
    );
    return this.#definitions.values();
  }
}
