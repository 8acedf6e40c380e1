// What the page and its worker say to each other.
import type { Finding, Step, Verdict } from "../src/judge/results/result.ts";
import type { Span } from "../src/yaml/locate.ts";
import type { Case, Pane } from "./case.ts";

export interface Place extends Span {
  readonly pane: Pane;
}

export interface Remark extends Pick<Finding, "severity" | "message" | "field"> {
  readonly place?: Place;
  readonly author?: Author;
}

/** A rule, and where it is written if that is in an editor. */
export interface Author {
  readonly name: string;
  readonly place?: Place;
}

export interface Diff {
  readonly author: Author;
  /** The server's own doing, such as defaults. */
  readonly isRoutine: boolean;
  readonly edits: readonly DiffLines[];
}

/** One field's change, as lines of YAML that start with `-` or `+`. */
export interface DiffLines {
  /** The path of the object that holds the field. */
  readonly parent: string;
  readonly removed?: string;
  readonly added?: string;
}

export interface Stage {
  readonly name: string;
  /** Empty if the request never got this far, or the stage had nothing to run. */
  readonly steps: readonly Step[];
}

export interface ObjectReport {
  readonly title: string;
  readonly verdict: Verdict;
  readonly remarks: readonly Remark[];
  readonly diffs: readonly Diff[];
  readonly stages: readonly Stage[];
  /** Those that a Pod of the object went through. */
  readonly podStages: readonly Stage[];
  /** As YAML, if it was admitted. */
  readonly stored?: string;
}

export interface Report {
  /** `failed` if the policies, settings or old objects could not be loaded. */
  readonly verdict: Verdict;
  readonly summary: string;
  /** What is not about one of the manifests. */
  readonly remarks: readonly Remark[];
  readonly objects: readonly ObjectReport[];
}

/** Where a completion is wanted. */
export interface Cursor {
  readonly apiVersion: string;
  readonly kind: string;
  /** The keys that lead to it. Lists add nothing. */
  readonly path: readonly string[];
  /** It is after the last key's colon, and not at the start of another key. */
  readonly isAtValue: boolean;
}

export interface Suggestion {
  readonly label: string;
  readonly detail?: string;
  /** What is inserted, if that is more than the label. */
  readonly apply?: string;
}

export interface Services {
  judge(given: Case): Promise<Report>;
  complete(given: Case, cursor: Cursor): Promise<Suggestion[]>;
  /** The text of a file for `postern test`. */
  writeTest(given: Case): Promise<string>;
}

export interface Question {
  readonly service: keyof Services;
  readonly args: readonly unknown[];
}

/** The worker's first message, once its code has loaded. */
export interface Greeting {
  /** Oldest first. */
  readonly releases: readonly string[];
}

export type Answer = { readonly value: unknown } | { readonly error: string };
