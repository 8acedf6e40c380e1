import { stringifyJson } from "../../src/kube/json-text.ts";
import { describeEdit } from "./edits.ts";
import type { Finding, Report } from "./run.ts";

const LINE_LENGTH = 900;

export function describeFinding({ count, kinds, example, difference, limit }: Finding): string {
  const heading = `${count} x ${limit ? `known limit: ${limit}` : difference.signature} (${[...kinds].join(", ")})`;
  if (limit) return `${heading}\n    ${shortened(difference.detail.split("\n")[0])}`;
  const { base, edits, old } = example;
  const sent = base === old ? "the stored object" : "its manifest";
  const request = old
    ? [`update of ${stringifyJson(old)}`, `to ${sent}, with: ${edits.map(describeEdit).join("; ") || "no change"}`]
    : [`create ${stringifyJson(base)}`];
  const lines = [...request, ...difference.detail.split("\n")];
  return [heading, ...lines.map((line) => `    ${shortened(line)}`)].join("\n");
}

function shortened(line: string): string {
  return line.replace(/a{20,}/g, (run) => `<${run.length} x a>`).slice(0, LINE_LENGTH);
}

export function summarize({ version, seed, cases, updates, admitted, ...agreed }: Report): string {
  const share = (count: number) => `${count} (${(Math.floor((10_000 * count) / cases) / 100).toFixed(2)}%)`;
  return [
    `Kubernetes ${version}, seed ${seed}: ${cases} cases, ${updates} of them updates; the server admitted ${admitted}`,
    `same verdict ${share(agreed.sameVerdict)}, in full ${share(agreed.inFull)}, wrongly denied ${agreed.wronglyDenied}`,
  ].join("\n");
}
