import manifest from "../../../package.json" with { type: "json" };
import { type Finding, type Format, type Result, remarksOf, sentenceOf, titleOf } from "../results/result.ts";
import { safeJson, streamedList } from "./json.ts";

/** SARIF 2.1.0. The tool comes after the results, as its rules are known only then. */
export function sarifFormat(): Format {
  const list = streamedList('{"version":"2.1.0","runs":[{"columnKind":"utf16CodeUnits","results":[');
  const descriptions = new Map<string, string>();
  return {
    result: (result) =>
      remarksOf(result)
        .map((finding) => {
          descriptions.set(finding.rule.id, finding.rule.description || finding.rule.id);
          return list.item({
            ruleId: finding.rule.id,
            level: finding.severity,
            message: { text: literal(sentenceOf(result, finding)) },
            locations: [locationOf(result, finding)],
          });
        })
        .join(""),
    end(summary) {
      const rules = [...descriptions].map(([id, text]) => ({ id, shortDescription: { text: literal(text) } }));
      const tool = { driver: { name: "postern", version: manifest.version, rules } };
      const invocations = [{ executionSuccessful: summary.failed === 0 }];
      return `${list.end()},"invocations":${safeJson(invocations)},"tool":${safeJson(tool)}}]}\n`;
    },
  };
}

function locationOf(result: Result, finding: Finding): object {
  const { file, region } = regionOf(result, finding);
  return {
    physicalLocation: { artifactLocation: { uri: uriOf(file) }, region },
    logicalLocations: result.object && [{ fullyQualifiedName: titleOf(result), kind: "resource" }],
  };
}

/** Code scanning takes no result without a file. An object of a cluster has none, so it goes to its rule's. */
function regionOf(result: Result, { file = result.file, span, rule }: Finding): { file: string; region: object } {
  if (file && span) {
    return { file, region: { startLine: span.line, startColumn: span.column, endColumn: span.column + span.length } };
  }
  const [, source, line] = (!file && /^(.*):(\d+):\d+$/.exec(rule.source ?? "")) || [];
  return {
    file: file ?? source ?? titleOf(result).replace(" ", "/"),
    region: { startLine: Number(line ?? 1), startColumn: 1, endColumn: 2 },
  };
}

function uriOf(file: string): string {
  const path = file.split(/[\\/]/).map(encodeURIComponent).join("/");
  if (/^[a-z]:[\\/]/i.test(file)) return `file:///${path.replace("%3A", ":")}`;
  return path.startsWith("/") ? `file://${path}` : path;
}

/** In a SARIF message `{0}` is a placeholder, and `[a](b)` is a link. */
function literal(text: string): string {
  return text.replace(/[{}]/g, "$&$&").replaceAll("](", "\\](");
}
