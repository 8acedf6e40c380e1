import type { Json } from "../../kube/json.ts";
import type { TraceEntry } from "../../pipeline/events.ts";
import type { Actor } from "../../pipeline/findings.ts";
import type { Span } from "../../yaml/locate.ts";

/**
 * `changed` is an audit's word for an object that a mutator would edit. `unchecked` has no schema. `failed` could not
 * be judged at all, through no fault of its own.
 */
export type Verdict = "admitted" | "changed" | "denied" | "unchecked" | "failed";

export interface Identity {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
}

export interface Rule {
  /** Such as `policy/pinned-images` or `server/decoding`. */
  readonly id: string;
  /** Empty where the message says it all. */
  readonly description: string;
  /** `file:line:column`, for a rule that was loaded from a file. */
  readonly source?: string;
}

export interface Finding {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  readonly rule: Rule;
  readonly field?: string;
  readonly span?: Span;
  /** The line that `span` is on, unless it could hold a Secret's data. */
  readonly excerpt?: string;
}

/** One field that was added (no `from`), removed (no `to`) or replaced. */
export interface Edit {
  readonly field: string;
  readonly from?: Json;
  readonly to?: Json;
}

export interface Change {
  readonly by: Actor;
  readonly rule: Rule;
  readonly edits: readonly Edit[];
}

/** What became of one object, or of text that is none. It holds no Secret's data. */
export interface Result {
  readonly verdict: Verdict;
  readonly file?: string;
  /** Where the object starts. It is looked up only if there is something to say. */
  readonly span?: Span;
  /** The template that Helm says it came from. */
  readonly template?: string;
  readonly object?: Identity;
  readonly operation?: "CREATE" | "UPDATE";
  readonly findings: readonly Finding[];
  readonly changes?: readonly Change[];
  readonly steps?: readonly Pick<TraceEntry, "phase" | "actor" | "outcome" | "notes">[];
}

export type Summary = Record<Verdict | "warnings" | "skippedFiles", number>;

/** Turns results into text as they come. */
export interface Format {
  result(result: Result): string;
  end(summary: Summary): string;
}

/** Such as `Deployment shop/web`. */
export function titleOf({ object, file }: Result): string {
  if (!object) return file ?? "";
  const { kind, namespace, name } = object;
  return name ? `${kind} ${namespace ? `${namespace}/` : ""}${name}` : kind;
}

export function placeIn(file: string | undefined, span: Span | undefined): string {
  return span ? `${file}:${span.line}:${span.column}` : (file ?? "");
}

/** The findings, then a note for each change: for formats that know only messages. */
export function remarksOf({ findings, changes = [], span }: Result): Finding[] {
  const notes = changes.map(({ rule, edits }): Finding => {
    const message = `changes ${edits.map(({ field }) => field).join(", ")}`;
    return { severity: "note", message, rule, span };
  });
  return [...findings, ...notes];
}

/** A finding that stands alone: its object, field, message and rule. */
export function sentenceOf(result: Result, { field, message, rule }: Finding): string {
  const title = result.template ? `${titleOf(result)} from ${result.template}` : titleOf(result);
  const about = [result.object && title, field, message].filter(Boolean).join(": ");
  return rule.description ? `${about} (${rule.description}${rule.source ? `, ${rule.source}` : ""})` : about;
}

export function describeSummary(summary: Summary): string {
  const { admitted, changed, denied, unchecked, failed, warnings, skippedFiles } = summary;
  const counts = [
    `${admitted} admitted`,
    changed && `${changed} changed`,
    `${denied} denied`,
    unchecked && `${unchecked} unchecked for lack of a schema`,
    failed && `${failed} could not be checked`,
    warnings && counted(warnings, "warning"),
    skippedFiles && `${counted(skippedFiles, "file")} skipped (no manifests)`,
  ];
  return counts.filter(Boolean).join(", ");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
