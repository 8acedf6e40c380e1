import type { Span } from "../../yaml/locate.ts";
import {
  describeSummary,
  type Finding,
  type Format,
  placeIn,
  type Result,
  type Rule,
  type Summary,
  titleOf,
} from "../results/result.ts";
import { type Palette, palette } from "./palette.ts";
import { printable, wrap } from "./printable.ts";
import { briefLines, diffLines } from "./text-changes.ts";

export interface TextStyle {
  readonly colours?: Palette;
  /** A terminal's width. Without it no line is wrapped. */
  readonly columns?: number;
  /** For the values in a diff, which are JSON without it. */
  readonly writeYaml?: (value: unknown) => string;
}

interface Page extends Palette, Pick<TextStyle, "writeYaml"> {
  /** What is left of a line after the indent under a heading. */
  readonly width: number;
  /** In a log, a message stays on one line, where a search finds it. */
  readonly wraps: boolean;
}

const MARKS = {
  admitted: ["✓", "green"],
  changed: ["~", "yellow"],
  denied: ["✗", "red"],
  unchecked: ["?", "yellow"],
  failed: ["✗", "red"],
} as const;
const MOST_FINDINGS = 50;

/** For people. An object that is admitted without a remark takes no room. */
export function textFormat({ colours = palette(false), columns, writeYaml }: TextStyle): Format {
  const { bold, dim, red, green } = colours;
  const page: Page = { ...colours, writeYaml, width: Math.max(columns || 100, 40) - 2, wraps: Boolean(columns) };
  return {
    result(result) {
      const { verdict, lacksSchema, changes, steps } = result;
      if (verdict === "admitted" && result.findings.length === 0 && !changes && !steps) return "";
      // These are summed up at the end.
      const findings = result.findings.filter(({ rule }) => !lacksSchema || rule.id !== "server/schema");
      const more = findings.length - MOST_FINDINGS;
      const body = [
        ...findings
          .slice(0, MOST_FINDINGS)
          .flatMap((finding, at) => findingLines(result, finding, findings[at - 1], page)),
        ...(more > 0 ? [dim(`and ${more} more, which --output json lists`)] : []),
        ...changeLines(result, page),
        ...stepLines(result, page),
      ];
      if (body.length === 0 && (verdict === "admitted" || lacksSchema)) return "";
      return `${[heading(result, page), ...body].join("\n  ")}\n\n`;
    },
    end: (summary) =>
      `${kindLines(summary, page)}${bold((summary.denied + summary.failed > 0 ? red : green)(describeSummary(summary)))}\n`,
  };
}

function kindLines({ withoutSchema = {} }: Summary, { yellow, bold }: Page): string {
  const kinds = Object.entries(withoutSchema).sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1));
  const width = String(kinds[0]?.[1]).length;
  const lines = kinds.map(([kind, count]) => `  ${String(count).padStart(width)} ${printable(kind)}\n`);
  const title = bold("Unchecked, for lack of a CRD (see --catalog and --resources)");
  return kinds.length > 0 ? `${yellow("?")} ${title}\n${lines.join("")}\n` : "";
}

function heading(result: Result, page: Page): string {
  const { verdict, operation, object, file, span, template, builtBy, findings } = result;
  const [mark, colour] = MARKS[verdict];
  const words = [page[colour](mark), page.bold(printable(titleOf(result)))];
  if (operation === "UPDATE") words.push("(update)");
  const place = template ?? builtBy ?? (findings.some((finding) => finding.span) ? "" : placeIn(file, span));
  if (object && place) words.push(page.dim(` ${printable(place)}`));
  return words.join(" ");
}

function findingLines(result: Result, finding: Finding, previous: Finding | undefined, page: Page): string[] {
  const { severity, message, field, file = result.file, span, excerpt, rule } = finding;
  const paint = severity === "error" ? page.red : page.yellow;
  const label = `${severity}:`;
  const [first, ...rest] = page.wraps ? wrap(printable(message), page.width - label.length - 1) : [printable(message)];
  const place = [span && page.cyan(printable(placeIn(file, span))), field && printable(field)].filter(Boolean);
  const isRepeat =
    previous?.file === finding.file && previous?.span?.line === span?.line && previous?.span?.column === span?.column;
  const details = [
    ...(place.length > 0 ? [`at ${place.join("  ")}`] : []),
    ...(span && excerpt?.trim() && !isRepeat ? excerptLines(excerpt, span, page, paint) : []),
    ...(rule.description ? [page.dim(byLine(rule))] : []),
  ];
  return [
    `${paint(label)} ${first}`,
    ...rest.map((line) => `${" ".repeat(label.length)} ${line}`),
    ...details.map((line) => `  ${line}`),
  ];
}

/** The part of a line around `span`, and carets below it. */
function excerptLines(text: string, { line, column, length }: Span, page: Page, paint: Palette["red"]): string[] {
  const room = page.width - `  ${line} │ ……`.length;
  const indent = text.length - text.trimStart().length;
  const start = column - 1;
  const from = Math.min(start, text.length - indent > room ? Math.max(indent, start - (room >> 1)) : indent);
  const to = from + room;
  const before = `${from > indent ? "…" : ""}${printable(text.slice(from, start))}`;
  const rest = `${printable(text.slice(start, to))}${text.length > to ? "…" : ""}`;
  const carets = "^".repeat(Math.max(1, printable(text.slice(start, Math.min(to, start + length))).length));
  return [
    `${page.dim(`${line} │`)} ${before}${rest}`,
    `${page.dim(`${" ".repeat(String(line).length)} │`)} ${" ".repeat(before.length)}${paint(carets)}`,
  ];
}

function byLine({ description, source }: Rule): string {
  return printable(source ? `by ${description}  ${source}` : `by ${description}`);
}

/** The user's own rules come first. What the API server does to nearly every object is left out beside a denial. */
function changeLines({ changes = [], verdict, steps }: Result, page: Page): string[] {
  const own = changes.filter(({ by }) => by.type === "policy" || by.type === "plugin");
  const routine = verdict === "denied" && !steps ? [] : changes.filter((change) => !own.includes(change));
  return [
    ...own.flatMap((change) => [...diffLines(change, page, page.writeYaml), page.dim(`  ${byLine(change.rule)}`)]),
    ...routine
      .flatMap((change) => [...briefLines(change, page.width), `  ${byLine(change.rule)}`])
      .map((line) => page.dim(line)),
  ];
}

function stepLines({ steps = [] }: Result, { dim, red, green }: Page): string[] {
  const names = steps.map(({ actor, isOfPod }) => printable(`${isOfPod ? "Pod: " : ""}${actor.type}/${actor.name}`));
  const width = Math.max(0, ...names.map((name) => name.length));
  const paints: Record<string, Palette["dim"]> = { skipped: dim, denied: red, failed: red, mutated: green };
  return steps.map(({ phase, outcome, notes }, index) => {
    const line = `${phase.padEnd(8)}  ${names[index]?.padEnd(width)}  ${outcome}`;
    return (paints[outcome] ?? String)(notes.length > 0 ? `${line}: ${printable(notes.join("; "))}` : line);
  });
}
