// Turns results into what the page draws, so that the page needs none of the library.
import type { Checked } from "../../src/judge/check/checker.ts";
import {
  addTo,
  type Change,
  describeSummary,
  emptySummary,
  type Finding,
  type Rule,
  type Step,
  titleOf,
  type Verdict,
} from "../../src/judge/results/result.ts";
import type { Json } from "../../src/kube/json.ts";
import { stringifyYaml } from "../../src/yaml/write.ts";
import { PANES } from "../case.ts";
import type { Author, Diff, DiffLines, ObjectReport, Place, Remark, Report, Stage } from "../protocol.ts";

const BY_GRAVITY: readonly Verdict[] = ["failed", "denied", "admitted"];
// A dot in brackets is part of a key, as in labels[example.com/team].
const LAST_KEY = /^(.*)\.([^.[\]]+(?:\[[^\]]*\])*)$/;
const STAGES = ["Decode", "Mutate", "Prepare", "Check", "Validate"];
const STAGE_OF_SERVER_STEP: Record<string, string> = { preparation: "Prepare", rules: "Check" };

export function reportOf(all: readonly Checked[], remarks: readonly Remark[]): Report {
  const summary = emptySummary();
  for (const { result } of all) addTo(summary, result);
  return {
    verdict: BY_GRAVITY.find((verdict) => summary[verdict] > 0) ?? "unchecked",
    summary: all.length > 0 ? describeSummary(summary) : "Type or paste a manifest",
    remarks,
    objects: all.map(objectReportOf),
  };
}

export function placeIn({ file, span }: Pick<Finding, "file" | "span">): Place | undefined {
  const pane = PANES.find((name) => name === file);
  return pane && span && { pane, ...span };
}

function objectReportOf({ result, printed }: Checked): ObjectReport {
  const { verdict, findings, changes = [], steps = [] } = result;
  return {
    title: result.object ? titleOf(result) : "Unreadable text",
    verdict,
    remarks: findings.map(({ severity, message, field, rule, file = result.file, span }) => ({
      severity,
      message,
      field,
      place: placeIn({ file, span }),
      author: rule.description ? authorOf(rule) : undefined,
    })),
    diffs: changes.map(diffOf),
    stages: stagesOf(steps.filter(({ isOfPod }) => !isOfPod)),
    podStages: stagesOf(steps.filter(({ isOfPod }) => isOfPod)),
    stored: printed && stringifyYaml(printed(true)),
  };
}

function authorOf({ id, description, source = "" }: Rule): Author {
  const [file, line, column] = source.split(":");
  const span = { line: Number(line), column: Number(column), length: 1 };
  return { name: description || id, place: placeIn({ file, span }) };
}

function diffOf({ by, rule, edits }: Change): Diff {
  const lines = edits.map(({ field, from, to }): DiffLines => {
    const [, parent = "", key = field] = LAST_KEY.exec(field) ?? [];
    return { parent, removed: linesOf("-", key, from), added: linesOf("+", key, to) };
  });
  return { author: authorOf(rule), isRoutine: by.type !== "policy", edits: lines };
}

function linesOf(mark: string, key: string, value: Json | undefined): string | undefined {
  if (value === undefined) return undefined;
  const lines = stringifyYaml({ [key]: value })
    .trimEnd()
    .split("\n");
  return lines.map((line) => `${mark} ${line}`).join("\n");
}

function stagesOf(steps: readonly Step[]): Stage[] {
  if (steps.length === 0) return [];
  const firstHook = steps.findIndex(({ actor }) => actor.type !== "server");
  const stageOf = ({ actor, phase }: Step, index: number): string => {
    if (actor.type !== "server") return phase === "mutate" ? "Mutate" : "Validate";
    // Defaults are set again after a mutation.
    return STAGE_OF_SERVER_STEP[actor.name] ?? (firstHook !== -1 && index > firstHook ? "Mutate" : "Decode");
  };
  return STAGES.map((name) => ({ name, steps: steps.filter((step, index) => stageOf(step, index) === name) }));
}
