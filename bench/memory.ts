import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import type { ApiServer } from "../test/support/api-server.ts";
import type { Figure } from "./figure.ts";

export type Curve = [requests: number, mb: number][];

export interface Curves {
  readonly postern: Curve;
  readonly baseline: Curve;
}

/** Saves every OpenAPI v3 document that the server offers, and gives the file's path. */
export async function saveOpenApi(server: ApiServer, folder: string): Promise<string> {
  const { paths } = JSON.parse(await server.kubectl(["get", "--raw", "/openapi/v3"]));
  const documents = await Promise.all(Object.keys(paths).map((path) => server.request("GET", `/openapi/v3/${path}`)));
  const file = join(folder, "openapi.json");
  writeFileSync(file, JSON.stringify(documents.map(({ body }) => body)));
  return file;
}

export function heapCurves(openApiFile: string): Curves {
  return { postern: inOwnProcess("requests.ts"), baseline: inOwnProcess("requests.ts", openApiFile) };
}

export function* memory({ postern, baseline }: Curves): Generator<Figure> {
  const [first, last, kept] = [postern[0], postern.at(-1), baseline.at(-1)].map((point) => point?.[1] ?? Number.NaN);
  const detail = `${first.toFixed(2)} to ${last.toFixed(2)} MB; keeping the OpenAPI takes ${kept.toFixed(2)} MB`;
  yield { name: "Heap growth from 10,000 to 500,000 requests", value: last - first, atMost: 1, unit: "MB", detail };
  yield {
    name: "Heap of 1,000 clusters",
    value: inOwnProcess("clusters.ts"),
    atMost: 10,
    unit: "MB",
    detail: "on 30 shared policies",
  };
  const [cold, warm] = inOwnProcess<[number, number]>("api-servers.ts");
  yield {
    name: "Heap left by 1,000 closed API servers",
    value: cold,
    atMost: 2,
    unit: "MB",
    detail: `and no timer; most is compiled code, as the next 1,000 add ${warm.toFixed(2)} MB`,
  };
  yield {
    name: "Heap of the 1.34 pack",
    value: inOwnProcess("pack.ts"),
    atMost: 1,
    unit: "MB",
    detail: "with every kind unpacked",
  };
  yield {
    name: "Heap of 500 unused CRDs",
    value: inOwnProcess("definitions.ts"),
    atMost: 15,
    unit: "MB",
    detail: "of 9 kB of JSON each",
  };
}

/** Runs one of bench/heaps/ in a process of its own, and gives what it prints. tsx would keep its caches on that heap. */
function inOwnProcess<T>(script: string, ...args: string[]): T {
  const [{ contents }] = buildSync({
    entryPoints: [`bench/heaps/${script}`],
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    write: false,
  }).outputFiles;
  const flags = ["--expose-gc", "--input-type=module", "-"];
  return JSON.parse(execFileSync(process.execPath, [...flags, ...args], { input: contents, encoding: "utf8" }));
}
