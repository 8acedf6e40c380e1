import { type Finding, type Format, placeIn, type Result, remarksOf, sentenceOf, titleOf } from "../results/result.ts";
import { escaped, tag, XML_DECLARATION } from "./xml.ts";

const OPENING = `${XML_DECLARATION}<testsuites name="postern">\n`;
const ELEMENTS = { denied: "failure", failed: "error", unchecked: "skipped", admitted: "", changed: "" };
const MOST_CASES = 1000;

/** A case for each object, and a suite for each file or kind. A suite opens with its counts, so a long one is cut. */
export function junitFormat(): Format {
  let opening = OPENING;
  let name = "";
  let cases: { element: string; xml: string }[] = [];

  const flush = (): string => {
    const count = (wanted: string): number => cases.filter(({ element }) => element === wanted).length;
    const counts = {
      tests: cases.length,
      failures: count("failure"),
      errors: count("error"),
      skipped: count("skipped"),
    };
    const suite = tag("testsuite", { name, ...counts }, `\n${cases.map(({ xml }) => xml).join("")}`);
    const text = cases.length > 0 ? `${opening}${suite}\n` : opening;
    [opening, cases] = ["", []];
    return text;
  };

  return {
    result(result) {
      const suite = result.file ?? result.object?.kind ?? "";
      const finished = suite !== name || cases.length === MOST_CASES ? flush() : "";
      name = suite;
      cases.push({ element: ELEMENTS[result.verdict], xml: `${testCase(result, suite)}\n` });
      return finished;
    },
    end: () => `${flush()}</testsuites>\n`,
  };
}

function testCase(result: Result, classname: string): string {
  const lineOf = (finding: Finding): string =>
    escaped(
      [placeIn(finding.file ?? result.file, finding.span), finding.severity, sentenceOf(result, finding)]
        .filter(Boolean)
        .join(": "),
    );
  const text = remarksOf(result).map(lineOf).join("\n");
  const element = ELEMENTS[result.verdict];
  const message = result.findings[0]?.message;
  const content = element ? tag(element, { message }, text) : text && tag("system-out", {}, text);
  return tag("testcase", { name: titleOf(result), classname, file: result.file, line: result.span?.line }, content);
}
