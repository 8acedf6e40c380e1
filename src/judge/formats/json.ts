import { stringifyJson } from "../../kube/json-text.ts";
import type { Format, Result } from "../results/result.ts";
import { printable } from "./printable.ts";

/** One JSON document, with a line for each object. */
export function jsonFormat(): Format {
  const list = streamedList('{"results":[');
  return {
    result: (result) => list.item(plainResult(result)),
    end: (summary) => `${list.end()},"summary":${stringifyJson(summary)}}\n`,
  };
}

/** A JSON list that is written an item at a time. `opening` is all the text before its first item. */
export function streamedList(opening: string): { item(value: unknown): string; end(): string } {
  let isOpen = false;
  return {
    item(value) {
      const before = isOpen ? "," : opening;
      isOpen = true;
      return `${before}\n${safeJson(value)}`;
    },
    end: () => `${isOpen ? "" : opening}\n]`,
  };
}

/** JSON leaves some control characters raw, and `printable` escapes them in JSON's own way. */
export function safeJson(value: unknown): string {
  return printable(stringifyJson(value));
}

function plainResult(result: Result): object {
  const { verdict, file, template, builtBy, object, operation, findings, changes, steps } = result;
  return {
    verdict,
    file,
    template,
    builtBy,
    object,
    operation,
    findings: findings.map(({ severity, message, field, file: own, span, rule }) => ({
      severity,
      message,
      field,
      file: own === file ? undefined : own,
      line: span?.line,
      column: span?.column,
      rule: rule.id,
      ruleSource: rule.source,
    })),
    changes: changes?.flatMap(({ rule, edits }) => edits.map((edit) => ({ ...edit, rule: rule.id }))),
    steps: steps?.map(({ phase, actor, outcome, notes, isOfPod }) => ({
      phase,
      rule: `${actor.type}/${actor.name}`,
      outcome,
      notes,
      of: isOfPod ? "Pod" : undefined,
    })),
  };
}
