import type { PathStep } from "../../kube/field-errors.ts";
import { equal, isObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { childOf } from "../manifests/field-path.ts";
import { locateSteps } from "../manifests/locate.ts";
import type { Manifest, Origin, Place } from "../manifests/manifest.ts";
import { readManifests } from "../manifests/read.ts";
import { isSecret, mayHoldSecret } from "../secrets/recognise.ts";

/** A file that went into a build. It is parsed only if there is something to point at in it. */
export class SourceFile {
  readonly name: string;
  readonly text: string;
  readonly #comments = new Map<RegExp, boolean>();
  #byKind: Map<string, Manifest[]> | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
  }

  has(comment: RegExp): boolean {
    if (!this.#comments.has(comment)) this.#comments.set(comment, comment.test(this.text));
    return this.#comments.get(comment) as boolean;
  }

  /** The manifests that `built` may have come from, likeliest first. An overlay may have added to its name. */
  sourcesOf({ kind, metadata }: KubeObject): { named: Manifest[]; ofKind: Manifest[] } {
    this.#byKind ??= this.#read();
    const ofKind = this.#byKind.get(kind) ?? [];
    const nameOf = ({ object }: Manifest): string => String(object.metadata?.name);
    const isBeside = ({ object }: Manifest): number => Number(object.metadata.namespace === metadata.namespace);
    const named = ofKind.filter((source) => source.object.metadata && metadata.name?.includes(nameOf(source)));
    return { named: named.sort((a, b) => nameOf(b).length - nameOf(a).length || isBeside(b) - isBeside(a)), ofKind };
  }

  #read(): Map<string, Manifest[]> {
    const byKind = new Map<string, Manifest[]>();
    for (const entry of readManifests({ name: this.name, isInFolder: true, read: () => [this.text] })) {
      if (entry.type !== "manifest") continue;
      const others = byKind.get(entry.object.kind);
      if (others) others.push(entry);
      else byKind.set(entry.object.kind, [entry]);
    }
    return byKind;
  }
}

/** `base` holds the object. `edits` are the patches and kustomizations of the build, the last to apply first. */
export function kustomizeOrigin(built: KubeObject, base: () => SourceFile, edits: () => SourceFile[]): Origin {
  const original = (): Manifest | undefined => {
    const { named, ofKind } = base().sourcesOf(built);
    return named[0] ?? ofKind[0];
  };
  return {
    commentedText: (comment) => (base().has(comment) ? original()?.document.text : undefined),
    locate(steps) {
      const source = original();
      const inBase = source && follow(built, source.object, steps);
      const place = source && inBase ? locateSteps(source, inBase.steps) : { file: base().name };
      if (steps.length === 0 || (inBase?.isSame && typeof inBase.value !== "object")) return place;

      for (const file of edits()) {
        for (const patch of file.sourcesOf(built).named.slice(0, 1)) {
          const inPatch = follow(built, patch.object, steps);
          if (inPatch.isSame && (!inBase?.isWhole || typeof inPatch.value !== "object")) {
            return locateSteps(patch, inPatch.steps);
          }
        }
      }
      const value = steps.reduce(childOf, built);
      const isInBase = inBase?.isWhole && (typeof value === "object" || String(inBase.value).includes("${"));
      return (isInBase || isSecret(built) ? undefined : mentionOf(value, edits())) ?? place;
    },
  };
}

interface Match {
  /** As far as the source has the path. */
  readonly steps: PathStep[];
  readonly value: unknown;
  readonly isWhole: boolean;
  /** It has the whole path and, unless that leads to an object or a list, the same value. */
  readonly isSame: boolean;
}

/** Follows a path of the built object in one of its sources. Patches reorder lists, so items go by their names. */
function follow(built: unknown, source: unknown, path: readonly PathStep[]): Match {
  const steps: PathStep[] = [];
  let [expected, value] = [built, source];
  for (const step of path) {
    const next = childOf(expected, step);
    const name = isObject(next) ? next.name : undefined;
    const own = Array.isArray(value) && name ? value.findIndex((item) => item?.name === name) : step;
    if (childOf(value, own) === undefined) break;
    steps.push(own);
    [expected, value] = [next, childOf(value, own)];
  }
  const isWhole = steps.length === path.length;
  return { steps, value, isWhole, isSame: isWhole && (typeof value === "object" || equal(value, expected)) };
}

/** A JSON patch, or a setting such as `replicas`, has the value but not the path. */
function mentionOf(value: unknown, files: readonly SourceFile[]): Place | undefined {
  if (typeof value === "object") return undefined;
  const endings = [`: ${value}`, `: "${value}"`, `: '${value}'`];
  for (const { name, text } of files) {
    const lines = text.split("\n").map((line) => line.trimEnd());
    const index = lines.findIndex((line) => endings.some((ending) => line.endsWith(ending)));
    const line = lines[index];
    if (line === undefined) continue;
    const start = line.search(/[^\s-]/);
    const span = { line: index + 1, column: start + 1, length: line.length - start };
    return { file: name, span, excerpt: mayHoldSecret(text) ? undefined : line };
  }
  return undefined;
}
