import type { Json } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import { safeJson } from "../formats/json.ts";
import type { Palette } from "../formats/palette.ts";
import { printable, printableLines } from "../formats/printable.ts";
import { escaped, tag, XML_DECLARATION } from "../formats/xml.ts";
import type { Case, Status } from "./cases.ts";
import type { Rule } from "./coverage.ts";

export interface TestReport {
  readonly cases: readonly Case[];
  /** The rules that no test made deny. */
  readonly untested: readonly Rule[];
}

export const TEST_FORMATS = { text: asText, json: asJson, junit: asJunit };

const JUNIT_ELEMENTS = { passed: "", failed: "failure", unsupported: "error", skipped: "skipped" };

export function summaryOf(cases: readonly Case[]): Record<Status, number> {
  const summary = { passed: 0, failed: 0, unsupported: 0, skipped: 0 };
  for (const { status } of cases) summary[status]++;
  return summary;
}

/** A case that passes without a remark takes no room. */
function asText({ cases, untested }: TestReport, { bold, dim, red, green, yellow }: Palette): string {
  const marks = { passed: yellow("!"), failed: red("✗"), unsupported: yellow("?"), skipped: "" };
  const blocks = cases
    .filter(({ message }) => message)
    .map((each) => {
      const lines = detailsOf(each).map((line) =>
        line.startsWith("- ") ? red(line) : line.startsWith("+ ") ? green(line) : line,
      );
      return [`${marks[each.status]} ${bold(printable(each.name))}  ${dim(printable(each.file))}`, ...lines].join(
        "\n  ",
      );
    });
  if (untested.length > 0) {
    const lines = untested.map(({ owner, field, place }) =>
      printable([owner, field, place].filter(Boolean).join("  ")),
    );
    blocks.push([yellow("No test made these rules deny:"), ...lines].join("\n  "));
  }
  const { passed, failed, unsupported, skipped } = summaryOf(cases);
  const counts = [
    `${passed} passed`,
    `${failed} failed`,
    unsupported && `${unsupported} unsupported`,
    skipped && `${skipped} skipped`,
  ];
  const paint = failed + unsupported > 0 ? red : green;
  return `${[...blocks, bold(paint(counts.filter(Boolean).join(", ")))].join("\n\n")}\n`;
}

function asJson({ cases, untested }: TestReport): string {
  const lines = (items: readonly object[]): string => `[${items.map((item) => `\n${safeJson(item)}`).join(",")}\n]`;
  return `{"results":${lines(cases)},"untested":${lines(untested)},"summary":${safeJson(summaryOf(cases))}}\n`;
}

function asJunit({ cases }: TestReport): string {
  const byFile = new Map<string, Case[]>();
  for (const each of cases) byFile.get(each.file)?.push(each) ?? byFile.set(each.file, [each]);
  const suites = [...byFile].map(([name, own]) =>
    tag("testsuite", { name, ...junitCounts(own) }, `\n${own.map(junitCase).join("")}`),
  );
  return `${XML_DECLARATION}${tag("testsuites", { name: "postern test", ...junitCounts(cases) }, `\n${suites.join("\n")}\n`)}\n`;
}

function junitCounts(cases: readonly Case[]): Record<string, number> {
  const { failed, unsupported, skipped } = summaryOf(cases);
  return { tests: cases.length, failures: failed, errors: unsupported, skipped };
}

function junitCase(each: Case): string {
  const { name, file, status, message } = each;
  const element = JUNIT_ELEMENTS[status];
  const content = element && tag(element, { message }, detailsOf(each).map(escaped).join("\n"));
  return `${tag("testcase", { name, classname: file, file }, content)}\n`;
}

/** The message, and then the diff: `-` for what was expected, and `+` for what came. */
function detailsOf({ message, differences = [] }: Case): string[] {
  const signed = (sign: string, field: string, value: Json | undefined): string[] =>
    value === undefined ? [] : [printable(`${sign} ${field}: ${stringifyJson(value)}`)];
  return [
    ...(message ? printableLines(message).split("\n") : []),
    ...differences.flatMap(({ field, expected, actual }) => [
      ...signed("-", field, expected),
      ...signed("+", field, actual),
    ]),
  ];
}
