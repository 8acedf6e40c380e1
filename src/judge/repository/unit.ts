import type { Entry, Input, Manifest } from "../manifests/manifest.ts";
import { readManifests } from "../manifests/read.ts";
import { isToolSetting } from "../manifests/tool-files.ts";
import { detached } from "../shelf.ts";

/** How manifests reach a cluster. `helm` merges as `apply` does, but leaves no annotation. */
export type Via = "apply" | "server-side" | "create" | "helm";

/** What is known of how a unit is deployed. */
export interface Delivery {
  /** For objects that name none. */
  readonly namespace?: string;
  readonly via?: Via;
  /** An object that cannot be updated is deleted and made again. */
  readonly recreates?: boolean;
  /** Flux or Argo CD deploys it, and with it operators whose CRDs are not among the inputs. */
  readonly isGitOps?: boolean;
  /** What a `${VAR}` is: a value that only the cluster has, or perhaps only text. */
  readonly placeholders?: "unknown" | "unexplained";
}

/** One deployment: the manifests that go to a cluster together, such as a folder, an overlay or a chart. */
export interface Unit extends Delivery {
  /** Its folder, as the user would write it. */
  readonly path: string;
  /** Tells it from the others in a tree, and is the same in a copy of that tree. */
  readonly key: string;
  /** The file that it is built from, if it is not read as it stands. */
  readonly builtBy?: string;
  readonly parts: readonly Part[];
}

/** A kustomization or a chart that gave no manifests: through its own fault, through no one's, or by choice. */
export interface Unbuilt {
  readonly type: "unbuilt";
  readonly file: string;
  readonly verdict: "denied" | "failed" | "unchecked";
  readonly problem: string;
}

/** A file of a unit, or what a tool built. It is read anew each time. */
export interface Part {
  /** Documents that `wanted` refuses are not parsed. */
  entries(wanted?: (text: string) => boolean): Iterable<Entry | Unbuilt>;
  /** The kinds and API versions that its text mentions, once a search has been through it. */
  mentions?: string;
}

// Also finds a value behind an anchor or a tag. An alias could be anything.
const HEADER = /\b(?:kind|apiVersion)["']?\s*:\s*(?:[&!]\S+\s+)?["']?(\*|[\w.-]+)/g;
const MOST_MENTIONS = 1000;

export function* entriesOf({ parts }: Unit): Generator<Entry | Unbuilt> {
  for (const part of parts) yield* part.entries();
}

/** A file as it stands. What only a tool reads counts as skipped. */
export function filePart(input: Input): Part {
  return { entries: (wanted) => entriesIn(input, wanted) };
}

function* entriesIn(input: Input, wanted?: (text: string) => boolean): Generator<Entry> {
  for (const entry of readManifests(input, wanted)) {
    yield entry.type === "manifest" && isToolSetting(entry.object) ? { type: "skipped", file: entry.file } : entry;
  }
}

/**
 * The named objects in documents that mention one of `words`, which are kinds or API groups. Other documents are not
 * parsed, and a file that has none is read only by the first search.
 */
export function* search(parts: readonly Part[], words: ReadonlySet<string>): Generator<Manifest> {
  const isWanted = (word: string): boolean => word === "*" || words.has(word) || words.has(word.replace(/List$/, ""));
  for (const part of parts) {
    if (part.mentions !== undefined && !part.mentions.split(" ").some(isWanted)) continue;
    const seen = new Set<string>();
    const wanted = (text: string): boolean => {
      const mentioned = Array.from(text.matchAll(HEADER), ([, word]) => word as string);
      for (const word of mentioned) seen.add(seen.size < MOST_MENTIONS ? word : "*");
      return mentioned.some(isWanted);
    };
    for (const entry of part.entries(wanted)) {
      if (entry.type === "manifest" && typeof entry.object.metadata?.name === "string") yield entry;
    }
    part.mentions = detached([...seen].join(" "));
  }
}

/** Of several things, the last of those whose unit is closest to `unit` in the tree. Its own are closest. */
export function nearestTo<T extends { readonly unit: Unit }>(unit: Unit, candidates: readonly T[]): T {
  const folders = unit.path.split(/[\\/]/);
  const closeness = ({ unit: other }: T): number => {
    if (other === unit) return Number.POSITIVE_INFINITY;
    const differing = other.path.split(/[\\/]/).findIndex((folder, depth) => folder !== folders[depth]);
    return differing === -1 ? other.path.split(/[\\/]/).length : differing;
  };
  return candidates.reduce((best, next) => (closeness(next) >= closeness(best) ? next : best));
}
