import { describeSummary, type Finding, type Format, type Result, remarksOf, sentenceOf } from "../results/result.ts";
import { printable, printableLines } from "./printable.ts";

/** Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request. */
export function githubFormat(): Format {
  return {
    result: (result) =>
      remarksOf(result)
        .map((finding) => annotation(result, finding))
        .join(""),
    end: (summary) => `${describeSummary(summary)}\n`,
  };
}

function annotation(result: Result, finding: Finding): string {
  const { severity, span, rule } = finding;
  const properties = Object.entries({
    file: finding.file ?? result.file,
    line: span?.line,
    col: span?.column,
    endColumn: span && span.column + span.length,
    title: rule.id,
  })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${printable(String(value)).replace(/[%:,]/g, encodeURIComponent)}`);
  const message = printableLines(sentenceOf(result, finding)).replace(/[%\n]/g, encodeURIComponent);
  return `::${severity === "note" ? "notice" : severity} ${properties.join(",")}::${message}\n`;
}
