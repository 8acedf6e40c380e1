import { parseJson, stringifyJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { entriesOf, type Unit } from "../repository/unit.ts";
import { detached, type Shelf } from "../shelf.ts";
import { identityKey } from "./identity.ts";

/** A unit of `--old`. */
export interface OldUnit extends Unit {
  /** It was named as a file, such as a cluster's export, and so may hold the objects of any unit. */
  readonly isForAll?: boolean;
}

interface Version {
  readonly unit: OldUnit;
  readonly namespace: string | undefined;
  readonly text: () => string;
}

/** The earlier versions of objects, which stay on the shelf until they are needed. */
export class History {
  /** By identity, but for the namespace: whether a kind has one may be known only later. */
  readonly #versions = new Map<string, Version[]>();
  readonly #counterparts = new Map<Unit, OldUnit>();
  readonly #taken: Set<OldUnit>;

  /** What cannot be read is left out, and `notify` is told. */
  constructor(old: readonly OldUnit[], units: readonly Unit[], shelf: Shelf, notify: (message: string) => void) {
    for (const unit of old) {
      for (const entry of entriesOf(unit)) {
        if (entry.type === "manifest") this.#add(unit, entry.object, shelf);
        else if (entry.type !== "skipped" && !(entry.type === "unbuilt" && entry.verdict === "unchecked")) {
          notify(`the old ${entry.file} is left out: ${entry.problem}`);
        }
      }
    }
    const byPlace = new Map(old.map((unit) => [`${unit.path}\n${unit.key}`, unit]));
    const byKey = new Map(old.map((unit) => [unit.key, unit]));
    const byEnding = new Map(old.flatMap((unit) => endingsOf(placeOf(unit)).map((ending) => [ending, unit])));
    for (const unit of units) {
      const counterpart =
        byPlace.get(`${unit.path}\n${unit.key}`) ?? byEnding.get(placeOf(unit)) ?? byKey.get(unit.key);
      if (counterpart) this.#counterparts.set(unit, counterpart);
    }
    this.#taken = new Set([...this.#counterparts.values()].filter(({ isForAll }) => !isForAll));
  }

  /** The unit's own earlier version. Failing that, the only one in units that have gone, as after a move. */
  find(
    object: KubeObject,
    unit: Unit,
    isPlacedAlike: (namespace: string | undefined) => boolean,
  ): KubeObject | undefined {
    const all = this.#versions.size > 0 ? this.#versions.get(identityKey(object, "")) : undefined;
    const versions = all?.filter(({ namespace }) => isPlacedAlike(namespace)) ?? [];
    const strays = versions.filter((version) => !this.#taken.has(version.unit));
    const isPlain = strays.every((version) => version.unit === strays[0]?.unit);
    const found =
      versions.findLast((version) => version.unit === this.#counterparts.get(unit)) ??
      strays.findLast((version) => isPlain || version.unit.path === unit.path);
    return found && (parseJson(found.text()) as KubeObject);
  }

  #add(unit: OldUnit, object: KubeObject, shelf: Shelf): void {
    if (typeof object.metadata?.name !== "string") return;
    const key = identityKey(object, "");
    const own = object.metadata.namespace;
    const version = {
      unit,
      namespace: own ? detached(String(own)) : unit.namespace,
      text: shelf(stringifyJson(object)),
    };
    const others = this.#versions.get(key);
    if (others) others.push(version);
    else this.#versions.set(key, [version]);
  }
}

function placeOf({ builtBy, path, key, isGitOps }: Unit): string {
  return isGitOps ? `${path} ${key}` : (builtBy ?? path);
}

/** `base/envs/prod` may be the earlier `envs/prod`, or `prod`. */
function endingsOf(path: string): string[] {
  return Array.from(path.matchAll(/[\\/]/g), ({ index }) => path.slice(index + 1));
}
