import { equal } from "../../../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../../kube/objects.ts";
import type { ResourceError } from "../../../kube/resource-error.ts";
import { areSame } from "../../../pipeline/load/compile-cache.ts";
import { isDefinition } from "../../../pipeline/load/resources.ts";
import { ENGINES, isPolicyResource } from "../../../plugins/engines.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { nearestTo, search, type Unit } from "../../repository/unit.ts";
import { identityKey } from "../identity.ts";

interface Copy {
  readonly unit: Unit;
  /** Overlays repeat their base's rules. Equal ones share a manifest, and so are compiled once. */
  readonly manifest: Manifest;
}

/** The CRDs and policies among the inputs. */
export class InputRules {
  readonly #byIdentity = new Map<string, Copy[]>();
  readonly #manifests = new Map<object | undefined, Manifest>();
  readonly #unusable = new Map<object, ResourceError>();
  /** Those that are defined differently in two places, and the one of each that counts now. */
  readonly #contested: Copy[][];
  #winners: Manifest[] = [];

  constructor(units: readonly Unit[]) {
    const kinds = ENGINES.flatMap((engine) => engine.kinds).map((kind) => kind.split("/"));
    const words = new Set([
      "CustomResourceDefinition",
      ...kinds.map(([group, kind]) => `${kind === "*" ? group : kind}`),
    ]);
    for (const unit of units) {
      for (const manifest of search(unit.parts, words)) if (isRule(manifest.object)) this.#add(unit, manifest);
    }
    this.#contested = [...this.#byIdentity.values()].filter((copies) =>
      copies.some(({ manifest }) => manifest !== copies[0]?.manifest),
    );
    if (units[0]) this.chooseFor(units[0]);
  }

  /** Lets the nearest of each name count. Gives whether that changed anything. */
  chooseFor(unit: Unit): boolean {
    const before = this.#winners;
    this.#winners = this.#contested.map((copies) => nearestTo(unit, copies).manifest);
    return !areSame(before, this.#winners);
  }

  chosen(): KubeObject[] {
    const losers = new Set(this.#contested.flat().map(({ manifest }) => manifest));
    for (const winner of this.#winners) losers.delete(winner);
    const manifests = [...this.#manifests.values()].filter((manifest) => !losers.has(manifest));
    return manifests.map(({ object }) => object).filter((object) => !this.#unusable.has(object));
  }

  manifestOf(resource: object | undefined): Manifest | undefined {
    return this.#manifests.get(resource);
  }

  /** Leaves out the resource that an error is about, if it is one of these. */
  setAside(error: ResourceError): boolean {
    if (this.#manifests.has(error.resource)) this.#unusable.set(error.resource, error);
    return this.#manifests.has(error.resource);
  }

  /** Why an object could not be loaded, if so. */
  faultOf(object: KubeObject): ResourceError | undefined {
    const loaded = this.#unusable.size > 0 && isRule(object) ? this.#equalOf(object) : undefined;
    return loaded && this.#unusable.get(loaded.object);
  }

  definesKindOf(object: KubeObject): boolean {
    const { group, kind } = parseKindName(kindNameOf(object));
    return this.chosen().some((rule) => {
      const spec = rule.spec as { group?: string; names?: { kind?: string } } | undefined;
      return isDefinition(rule) && spec?.group === group && spec.names?.kind === kind;
    });
  }

  #add(unit: Unit, written: Manifest): void {
    const manifest = this.#equalOf(written.object) ?? written;
    const key = keyOf(manifest.object);
    this.#manifests.set(manifest.object, manifest);
    this.#byIdentity.set(key, [...(this.#byIdentity.get(key) ?? []), { unit, manifest }]);
  }

  #equalOf(object: KubeObject): Manifest | undefined {
    return this.#byIdentity.get(keyOf(object))?.find(({ manifest }) => equal(manifest.object.spec, object.spec))
      ?.manifest;
  }
}

export function isRule(object: KubeObject): boolean {
  return isDefinition(object) || isPolicyResource(object);
}

/** Kubernetes' own rules are cluster-scoped, even if kustomize has given them a namespace. */
export function isBuiltInRule(object: KubeObject): boolean {
  return isDefinition(object) || object.apiVersion.startsWith("admissionregistration.k8s.io/");
}

function keyOf(object: KubeObject): string {
  return identityKey(object, isBuiltInRule(object) ? "" : String(object.metadata?.namespace ?? ""));
}
