import type { Cause } from "../../kube/field-errors.ts";
import { isObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Actor } from "../../pipeline/findings.ts";
import type { DocumentText, Position } from "../../yaml/documents.ts";
import type { Span } from "../../yaml/locate.ts";
import type { Judgement } from "../judgement.ts";
import { locate } from "../manifests/locate.ts";
import type { Malformed, Manifest } from "../manifests/manifest.ts";
import { replay } from "./changes.ts";
import type { Change, Finding, Identity, Result } from "./result.ts";
import type { RuleBook } from "./rules.ts";
import { isSecret, mayHoldSecret, type Screen, screenFor } from "./secrets.ts";

export interface Detail {
  readonly changes?: boolean;
  readonly steps?: boolean;
}

const INPUT: Actor = { type: "server", name: "input" };
const HELM_SOURCE = /^# Source: (\S+)/;
// The API server starts many of its warnings with a field's path.
const LEADING_FIELD = /^((?:spec|metadata|data)[.[]\S*): /;

/** What to report of a judgement. `manifest` is absent for an object that came from a cluster. */
export function describe(
  judgement: Judgement,
  manifest: Manifest | undefined,
  rules: RuleBook,
  detail: Detail,
): Result {
  const { verdict, object, oldObject, trace } = judgement;
  const screen = screenFor(object, oldObject);
  const findingOf = (severity: Finding["severity"], by: Actor, { field, message }: Cause): Finding => ({
    severity,
    message: screen.text(message),
    field,
    rule: rules.find(by, object, message),
    ...(manifest && pointAt(manifest, locate(manifest, field ?? nearestField(by, object, message, rules)))),
  });

  const findings = [
    ...judgement.faults.map(({ by, ...fault }) => findingOf("error", by, fault)),
    ...judgement.warnings.map(({ by, message }) => findingOf("warning", by, splitField(message))),
    ...(manifest?.duplicates ?? []).map(({ key, position }) => ({
      ...findingOf("warning", INPUT, { message: `the key "${key}" is repeated, and only its last value counts` }),
      ...pointAt(manifest as Manifest, { ...position, length: key.length }),
    })),
  ];
  const changes = detail.changes ? changesOf(judgement, rules, screen) : undefined;
  const steps = detail.steps
    ? trace.map(({ phase, actor, outcome, notes }) => ({ phase, actor, outcome, notes: notes.map(screen.text) }))
    : undefined;
  const hasRemarks = findings.length > 0 || changes?.length || steps;
  return {
    verdict,
    file: manifest?.file,
    span: manifest && hasRemarks ? locate(manifest) : undefined,
    template: manifest && HELM_SOURCE.exec(manifest.document.text)?.[1],
    object: identityOf(object, judgement.namespace),
    operation: manifest && (oldObject ? "UPDATE" : "CREATE"),
    findings,
    changes,
    steps,
  };
}

/** Text that kubectl would not send is denied, as an object would be. */
export function describeMalformed({ file, document, position, problem }: Malformed, rules: RuleBook): Result {
  const span = { ...position, length: 1 };
  const isShown = document && !sourceOf(document).mayHoldSecret && !document.text.includes("\0");
  const excerpt = isShown ? lineAt(document, position) : undefined;
  return {
    verdict: "denied",
    file,
    span,
    findings: [{ severity: "error", message: problem, rule: rules.find(INPUT), span, excerpt }],
  };
}

/** A file or a kind that could not be read. */
export function describeFailure(subject: Pick<Result, "file" | "object">, message: string, rules: RuleBook): Result {
  return { verdict: "failed", ...subject, findings: [{ severity: "error", message, rule: rules.find(INPUT) }] };
}

function splitField(message: string): Cause {
  const [prefix, field] = LEADING_FIELD.exec(message) ?? [];
  return prefix ? { field, message: message.slice(prefix.length) } : { message };
}

/** Where to point when a fault names no field. */
function nearestField(by: Actor, object: KubeObject, message: string, rules: RuleBook): string {
  if (by.type === "server" && by.name === "schema") return "kind";
  return rules.likelyField(by, object, message) ?? "metadata.name";
}

function pointAt(manifest: Manifest, span: Span): Pick<Finding, "span" | "excerpt"> {
  const { object, path, document } = manifest;
  const isWithheld = isSecret(object) || (path.length > 0 && sourceOf(document).mayHoldSecret);
  return { span, excerpt: isWithheld ? undefined : lineAt(document, span) };
}

// The items of a List share a document, and so one reading of it.
const sources = new WeakMap<DocumentText, { lines: string[]; mayHoldSecret: boolean }>();

function sourceOf(document: DocumentText): { lines: string[]; mayHoldSecret: boolean } {
  const { text } = document;
  const source = sources.get(document) ?? { lines: text.split("\n"), mayHoldSecret: mayHoldSecret(text) };
  sources.set(document, source);
  return source;
}

function lineAt(document: DocumentText, { line }: Position): string | undefined {
  return sourceOf(document).lines[line - document.line]?.trimEnd();
}

function changesOf({ object, trace }: Judgement, rules: RuleBook, screen: Screen): Change[] {
  return replay(object, trace).steps.map(({ by, edits }) => ({
    by,
    rule: rules.find(by, object),
    edits: edits.map(({ field, from, to }) => ({
      field,
      from: from === undefined ? from : screen.value(field, from),
      to: to === undefined ? to : screen.value(field, to),
    })),
  }));
}

function identityOf({ apiVersion, kind, metadata }: KubeObject, namespace: string): Identity {
  const { name, generateName } = isObject(metadata) ? metadata : ({} as KubeObject["metadata"]);
  const shown = name ?? generateName;
  return {
    apiVersion,
    kind,
    namespace: namespace || undefined,
    name: typeof shown === "object" ? undefined : shown?.toString(),
  };
}
