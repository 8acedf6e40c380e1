import { isObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { TraceEntry } from "../../pipeline/events.ts";
import type { Actor } from "../../pipeline/findings.ts";
import type { Judgement, Remark } from "../judgement.ts";
import { excerptOf, locate } from "../manifests/locate.ts";
import type { Malformed, Manifest } from "../manifests/manifest.ts";
import { templateOf } from "../repository/helm-origin.ts";
import { isSecret } from "../secrets/recognise.ts";
import { Screen } from "../secrets/screen.ts";
import { replay } from "./changes.ts";
import type { Change, Finding, Identity, Result, Verdict } from "./result.ts";
import type { RuleBook } from "./rules.ts";

export interface Detail {
  readonly changes?: boolean;
  readonly steps?: boolean;
}

export interface Case {
  readonly judgement: Judgement;
  /** What came of the same write with other values in each Secret. Needed if it touched one. */
  readonly decoy?: Judgement;
  /** Absent for an object that came from a cluster. */
  readonly manifest?: Manifest;
}

const INPUT: { by: Actor } = { by: { type: "server", name: "input" } };
const ORDER = ["error", "warning", "note"];
// An API server's warning has no field but the path at its start.
const LEADING_FIELD = /^((?:spec|metadata|data)[.[]\S*): /;

/** What to report of a judgement. */
export function describe({ judgement, decoy, manifest }: Case, rules: RuleBook, detail: Detail): Result {
  const { verdict, object, oldObject } = judgement;
  const screen = decoy && new Screen(decoy, rules);
  const screened = screen?.findings(judgement.findings);
  const findings = judgement.findings.map((remark, index): Finding => {
    const place = manifest && locate(manifest, fieldToPointAt(withField(remark), rules));
    return { ...worded(withField({ ...remark, ...screened?.[index] })), rule: rules.find(remark, object), ...place };
  });
  if (manifest) findings.push(...repeatedKeys(manifest, rules));
  findings.sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));

  const changes = detail.changes ? changesOf(judgement, rules, screen) : undefined;
  const steps = detail.steps ? stepsOf(judgement, screen) : undefined;
  const hasRemarks = findings.length > 0 || changes?.length || steps;
  return {
    verdict,
    file: manifest?.file,
    span: manifest && hasRemarks ? locate(manifest).span : undefined,
    template: manifest && !manifest.origin ? templateOf(manifest.document.text) : undefined,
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
  const excerpt = document && !document.text.includes("\0") ? excerptOf({ document }, position) : undefined;
  return {
    verdict: "denied",
    file,
    span,
    findings: [{ severity: "error", message: problem, rule: rules.find(INPUT), span, excerpt }],
  };
}

/** A file or a kind that gave no objects to judge. */
export function describeFailure(
  subject: Pick<Result, "file" | "object">,
  message: string,
  rules: RuleBook,
  verdict: Verdict = "failed",
): Result {
  const severity = verdict === "unchecked" ? "warning" : "error";
  return { verdict, ...subject, findings: [{ severity, message, rule: rules.find(INPUT) }] };
}

function withField(remark: Remark): Remark {
  const [prefix, field] = (!remark.field && LEADING_FIELD.exec(remark.message)) || [];
  return prefix && remark.by.type === "server"
    ? { ...remark, field, message: remark.message.slice(prefix.length) }
    : remark;
}

function worded({ severity, message, field, template }: Remark): Pick<Finding, "severity" | "message" | "field"> {
  const subject = template ? "its Pods" : "this";
  let preamble = template ? "its Pods: " : "";
  if (severity === "audit") preamble = `would deny ${subject}: `;
  else if (severity === "error" && template) preamble = "its Pods would be refused: ";
  return {
    severity: severity === "audit" ? "warning" : severity,
    message: preamble + message,
    field: field && template ? `${template}.${field}` : field,
  };
}

function fieldToPointAt(remark: Remark, rules: RuleBook): string {
  const { by, template } = remark;
  const field = remark.field ?? rules.likelyField(remark);
  if (template) return `${template}.${field ?? "spec"}`;
  return field ?? (by.type === "server" && by.name === "schema" ? "kind" : "metadata.name");
}

function repeatedKeys(manifest: Manifest, rules: RuleBook): Finding[] {
  return manifest.duplicates.map(({ key, position }) => {
    const span = { ...position, length: key.length };
    const excerpt = excerptOf(manifest, span);
    const subject = isSecret(manifest.object) || excerpt === undefined ? "a key" : `the key "${key}"`;
    const message = `${subject} is repeated, and only its last value counts`;
    return {
      severity: "warning",
      message,
      rule: rules.find(INPUT),
      ...(manifest.origin ? locate(manifest) : { span, excerpt }),
    };
  });
}

function changesOf({ object, trace }: Judgement, rules: RuleBook, screen: Screen | undefined): Change[] {
  const shown = screen?.edits();
  return replay(object, trace).steps.map(({ by, edits }) => ({
    by,
    rule: rules.find({ by }, object),
    edits: shown ? edits.map(shown) : edits,
  }));
}

function stepsOf({ trace, podTrace = [] }: Judgement, screen: Screen | undefined): Result["steps"] {
  const notesOf = screen?.notes() ?? ((step: TraceEntry) => step.notes);
  return [...trace, ...podTrace].map((step, index) => {
    const { phase, actor, conclusion } = step;
    const outcome = conclusion === "skip" && step.outcome === "passed" ? "skipped" : step.outcome;
    return { phase, actor, outcome, notes: notesOf(step), ...(index >= trace.length && { isOfPod: true }) };
  });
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
