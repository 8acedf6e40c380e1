import type { Json } from "../../kube/json.ts";
import { kindNameOf } from "../../kube/objects.ts";
import type { TraceEntry } from "../../pipeline/events.ts";
import type { Actor } from "../../pipeline/findings.ts";
import type { Span } from "../../yaml/locate.ts";

/**
 * `changed` is an audit's word for an object that a mutator would edit. `unchecked` has no schema, or was left out. `failed` could not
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
  /** The result's, unless given: a patch may have set the field. */
  readonly file?: string;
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

export interface Step extends Pick<TraceEntry, "phase" | "actor" | "outcome" | "notes"> {
  /** It was taken by a Pod of the object. */
  readonly isOfPod?: boolean;
}

/** What became of one object, or of text that is none. It holds no Secret's data. */
export interface Result {
  readonly verdict: Verdict;
  readonly file?: string;
  /** Where the object starts. It is looked up only if there is something to say. */
  readonly span?: Span;
  /** The template that Helm says it came from. */
  readonly template?: string;
  /** The kustomization or chart that made it. */
  readonly builtBy?: string;
  /** It is unchecked because no schema was found for its kind. */
  readonly lacksSchema?: boolean;
  readonly object?: Identity;
  readonly operation?: "CREATE" | "UPDATE";
  readonly findings: readonly Finding[];
  readonly changes?: readonly Change[];
  readonly steps?: readonly Step[];
}

export interface Summary extends Record<Verdict | "warnings" | "skippedFiles", number> {
  /** How many objects had no schema, by `apiVersion/Kind`. */
  withoutSchema?: Record<string, number>;
}

export function emptySummary(): Summary {
  return { admitted: 0, changed: 0, denied: 0, unchecked: 0, failed: 0, warnings: 0, skippedFiles: 0 };
}

export function addTo(summary: Summary, { verdict, findings, object, lacksSchema }: Result): void {
  summary[verdict]++;
  for (const { severity } of findings) if (severity === "warning") summary.warnings++;
  if (!lacksSchema || !object) return;
  const counts = (summary.withoutSchema ??= {});
  counts[kindNameOf(object)] = (counts[kindNameOf(object)] ?? 0) + 1;
}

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
  const maker = result.template ?? result.builtBy;
  const title = maker ? `${titleOf(result)} from ${maker}` : titleOf(result);
  const about = [result.object && title, field, message].filter(Boolean).join(": ");
  return rule.description ? `${about} (${rule.description}${rule.source ? `, ${rule.source}` : ""})` : about;
}

export function describeSummary(summary: Summary): string {
  const { admitted, changed, denied, unchecked, failed, warnings, skippedFiles } = summary;
  const counts = [
    `${admitted} admitted`,
    changed && `${changed} changed`,
    `${denied} denied`,
    unchecked && `${unchecked} unchecked`,
    failed && `${failed} could not be checked`,
    warnings && counted(warnings, "warning"),
    skippedFiles && `${counted(skippedFiles, "file")} skipped (no manifests)`,
  ];
  return counts.filter(Boolean).join(", ");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
