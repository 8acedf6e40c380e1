import type { Json } from "../../../src/kube/json.ts";
import { stringifyYaml } from "../../../src/kube/yaml.ts";
import type { Span } from "../../../src/kube/yaml-locate.ts";
import { wrap } from "../help.ts";
import { type Palette, printable } from "../terminal.ts";
import {
  type Change,
  describeSummary,
  type Edit,
  type Finding,
  type Format,
  isRoutine,
  placeIn,
  type Result,
  type Rule,
  titleOf,
} from "./result.ts";

const MARKS = {
  admitted: ["✓", "green"],
  changed: ["~", "yellow"],
  denied: ["✗", "red"],
  unchecked: ["?", "yellow"],
  failed: ["✗", "red"],
} as const;
const EXCERPT_WIDTH = 100;
const MOST_FINDINGS = 50;

/** For people. An object that is admitted without a remark takes no room. */
export function textFormat(palette: Palette, columns: number): Format {
  const { bold, dim, red, green } = palette;
  return {
    result(result) {
      const { verdict, findings, changes = [], steps } = result;
      const more = findings.length - MOST_FINDINGS;
      const body = [
        ...findings.slice(0, MOST_FINDINGS).flatMap((finding) => findingLines(result, finding, palette)),
        ...(more > 0 ? [dim(`and ${more} more, which --output json lists`)] : []),
        ...changes.filter(({ by }) => steps || !isRoutine(by)).flatMap((change) => changeLines(change, palette)),
        ...changes
          .filter(({ by }) => !steps && verdict !== "denied" && isRoutine(by))
          .flatMap((change) => briefLines(change, columns).map(dim)),
        ...stepLines(result, palette),
      ];
      return body.length === 0 && verdict === "admitted"
        ? ""
        : `${[heading(result, palette), ...body].join("\n  ")}\n\n`;
    },
    end: (summary) => `${bold((summary.denied + summary.failed > 0 ? red : green)(describeSummary(summary)))}\n`,
  };
}

function heading(result: Result, palette: Palette): string {
  const [mark, colour] = MARKS[result.verdict];
  const words = [palette[colour](mark), palette.bold(printable(titleOf(result)))];
  if (result.operation === "UPDATE") words.push("(update)");
  if (result.object && result.file) words.push(palette.dim(` ${printable(placeIn(result.file, result.span))}`));
  return words.join(" ");
}

function findingLines({ file }: Result, finding: Finding, palette: Palette): string[] {
  const { severity, message, field, span, excerpt, rule } = finding;
  const paint = severity === "error" ? palette.red : palette.yellow;
  const place = [span && palette.cyan(printable(placeIn(file, span))), field && printable(field)].filter(Boolean);
  const details = [
    ...(place.length > 0 ? [`at ${place.join("  ")}`] : []),
    ...(span && excerpt?.trim() ? excerptLines(excerpt, span, palette.dim, paint) : []),
    ...(rule.description ? [palette.dim(`by ${describeRule(rule)}`)] : []),
  ];
  return [`${paint(`${severity}:`)} ${printable(message)}`, ...details.map((line) => `  ${line}`)];
}

function excerptLines(
  text: string,
  { line, column, length }: Span,
  dim: Palette["dim"],
  paint: Palette["red"],
): string[] {
  const start = column - 1;
  const from = Math.max(0, start - EXCERPT_WIDTH / 2);
  const to = from + EXCERPT_WIDTH;
  const before = `${from > 0 ? "…" : ""}${printable(text.slice(from, start).trimStart())}`;
  const rest = `${printable(text.slice(start, to))}${text.length > to ? "…" : ""}`;
  const carets = "^".repeat(Math.max(1, printable(text.slice(start, Math.min(to, start + length))).length));
  return [
    `${dim(`${line} │`)} ${before}${rest}`,
    `${dim(`${" ".repeat(String(line).length)} │`)} ${" ".repeat(before.length)}${paint(carets)}`,
  ];
}

function describeRule({ description, source }: Rule): string {
  return printable(source ? `${description}  ${source}` : description);
}

function changeLines({ rule, edits }: Change, { red, green, dim }: Palette): string[] {
  const signed = (sign: string, field: string, value: Json | undefined): string[] =>
    value === undefined
      ? []
      : fieldLines(field, value).map((line) => (sign === "+" ? green : red)(`${sign} ${printable(line)}`));
  return [
    ...edits.flatMap(({ field, from, to }) => [...signed("-", field, from), ...signed("+", field, to)]),
    dim(`  by ${describeRule(rule)}`),
  ];
}

function fieldLines(field: string, value: Json): string[] {
  return `${field}${stringifyYaml({ v: value }).slice(1, -1)}`.split("\n");
}

/** One paragraph of `name=value`, so that a dozen defaults do not drown the one change that the user wrote. */
function briefLines({ by, edits }: Change, columns: number): string[] {
  const words = [...new Set(edits.map(briefly))].join(" ");
  return wrap(`${printable(by.name)}: ${printable(words)}`, 2, columns - 2).split("\n");
}

function briefly({ field, to }: Edit): string {
  const name = /[^.[]*(?:\[[^[]*\])?$/.exec(field.slice(-200))?.[0];
  if (to === undefined) return `-${name}`;
  return typeof to === "object" || !/^\S{1,40}$/.test(String(to)) ? `+${name}` : `${name}=${to}`;
}

function stepLines({ steps = [] }: Result, { dim }: Palette): string[] {
  const names = steps.map(({ actor }) => printable(`${actor.type}/${actor.name}`));
  const width = Math.max(0, ...names.map((name) => name.length));
  return steps.map(({ phase, outcome, notes }, index) => {
    const line = `${phase.padEnd(8)}  ${names[index]?.padEnd(width)}  ${outcome}`;
    const whole = notes.length > 0 ? `${line}: ${printable(notes.join("; "))}` : line;
    return outcome === "skipped" ? dim(whole) : whole;
  });
}
