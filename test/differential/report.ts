import { stringifyJson } from "../../src/kube/json-text.ts";
import type { Finding, Report } from "./tally.ts";

const LINE_LENGTH = 900;

export function describeFinding({ count, kinds, example, difference, limit }: Finding): string {
  const title = limit ? `${difference.type}, by a known limit: ${limit}` : difference.signature;
  const heading = `${count} x ${title} (${[...kinds].join(", ")})`;
  const { operation, subResource, object, options } = example.request;
  const lines = [
    `${operation} ${subResource ?? ""} ${stringifyJson(object ?? options)}`,
    ...example.edits.map((edit) => `edit: ${edit}`),
    ...difference.detail.split("\n"),
  ];
  return [heading, ...lines.map((line) => `    ${shortened(line)}`)].join("\n");
}

function shortened(line: string): string {
  return line.replace(/a{20,}/g, (run) => `<${run.length} x a>`).slice(0, LINE_LENGTH);
}

export function summarize(report: Report): string {
  const { version, seed, cases, updates, subResources, deletions, custom, policed, admitted, warned } = report;
  const { sameVerdict, inFull, wronglyDenied, byAllocator } = report;
  const share = (count: number) => `${count} (${(Math.floor((100_000 * count) / cases) / 1000).toFixed(3)}%)`;
  return [
    `Kubernetes ${version}, seed ${seed}: ${cases} cases, of which the server admitted ${admitted} and warned of ${warned}`,
    `${updates} updates, ${subResources} subresources, ${deletions} deletions; ${custom} custom, ${policed} under policies`,
    `same verdict ${share(sameVerdict)}, in full ${share(inFull)}, wrongly denied ${wronglyDenied}`,
    `${byAllocator} Services that admit() takes were refused by the allocator of postern api`,
  ].join("\n");
}
