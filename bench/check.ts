import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { type Figure, formatFigure, isMet, ratio } from "./figure.ts";
import { megabytes } from "./measure.ts";
import { OWN_POLICIES, pod, policiesIn } from "./workload.ts";

interface Usage {
  readonly seconds: number;
  readonly megabytes: number;
}

type Case = (typeof CASES)[number];

const [FEW, MANY] = [1000, 10_000];
// With the least of manifests the baseline is lowest, so the ratio of memory is at its worst.
const SAMPLES = {
  Pods: pod(),
  Deployments: deploymentOf(pod()),
  ConfigMaps: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "shop" } },
};
const CASES = [
  ["Pods", "as files"],
  ["Pods", "in one file"],
  ["Pods", "piped"],
  ["Deployments", "as files"],
  ["Deployments", "with --old"],
  ["ConfigMaps", "as files"],
] as const;
const REPORT_USAGE = `import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** How the CPU time and peak memory of the built `postern check` grow with its input. */
export function* checkGrowth(): Generator<Figure> {
  const folder = mkdtempSync(join(tmpdir(), "postern-bench-"));
  try {
    const policies = policiesIn(OWN_POLICIES).map((policy) => JSON.stringify(policy));
    writeFileSync(join(folder, "policies.json"), policies.join("\n"));
    for (const [kind, sample] of Object.entries(SAMPLES)) {
      for (const count of [FEW, MANY]) writeManifests(join(folder, `${kind}-${count}`), sample, count);
    }
    for (const each of CASES) {
      const [few, many] = [FEW, MANY].map((count) => measure(folder, count, each));
      const name = `check 10,000 ${each.join(" ")}, against 1,000`;
      yield ratio(`${name}: CPU`, 11, [many.seconds, few.seconds], seconds);
      yield ratio(`${name}: RSS`, 1.5, [many.megabytes, few.megabytes], megabytes);
    }
    yield policiesAmongInputs(folder);
    yield faultyKeys();
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Among the inputs, policies are loaded as they are under `--resources`, and then judged as objects too. */
function policiesAmongInputs(folder: string): Figure {
  const own = policiesIn(OWN_POLICIES);
  const rounds = Math.ceil(FEW / own.filter(({ kind }) => kind.endsWith("Policy")).length);
  const copies = Array.from({ length: rounds }, (_, round) =>
    own.map(({ metadata, spec, ...header }) => {
      const { policyName } = (spec ?? {}) as { policyName?: string };
      const renamed = policyName ? { ...(spec as object), policyName: `${policyName}-${round}` } : spec;
      return stringify({ ...header, metadata: { ...metadata, name: `${metadata.name}-${round}` }, spec: renamed });
    }),
  );
  const [policies, manifest] = [join(folder, "many-policies.yaml"), join(folder, `Pods-${FEW}`, "1.yaml")];
  writeFileSync(policies, copies.flat().join("---\n"));
  const loaded = usageOf(["--resources", policies, manifest], "1 admitted, 0 denied").seconds;
  const given = usageOf([policies, manifest], `${copies.flat().length + 1} admitted, 0 denied`).seconds;
  return ratio(
    "check with 1,000 policies among the inputs, against under --resources: CPU",
    1.5,
    [given, loaded],
    seconds,
  );
}

/** Each fault needs its line, and none may show a part of the Secret. */
function faultyKeys(): Figure {
  const [few, many] = [500, 5000].map((count) => {
    const stringData = Object.fromEntries(Array.from({ length: count }, (_, index) => [`key ${index}`, `v${index}`]));
    const secret = stringify({ apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData });
    return usageOf(["-"], "0 admitted, 1 denied", Buffer.from(secret)).seconds;
  });
  return ratio("check a Secret with 5,000 faulty keys, against 500: CPU", 11, [many, few], seconds);
}

function seconds(value: number): string {
  return `${value.toPrecision(3)} s`;
}

export function deploymentOf({ metadata, spec }: ReturnType<typeof pod>): object {
  const { name, namespace, labels, annotations } = metadata;
  const template = { metadata: { labels, annotations }, spec };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name, namespace, labels },
    spec: { selector: { matchLabels: labels }, template },
  };
}

/** Copies under different names, in the folder `path` and again in `path.yaml`. One in a hundred has a misspelt field. */
export function writeManifests(path: string, object: object, count: number, { hasFaults = true } = {}): void {
  const sample = stringify(object, { aliasDuplicateObjects: false });
  const texts = Array.from({ length: count }, (_, index) => {
    const text = sample.replace("name: shop", `name: shop-${index}`);
    return hasFaults && index % 100 === 0 ? `${text}spce: {}\n` : text;
  });
  mkdirSync(path);
  for (const [index, text] of texts.entries()) writeFileSync(join(path, `${index}.yaml`), text);
  writeFileSync(`${path}.yaml`, texts.join("---\n"));
}

function measure(folder: string, count: number, [kind, form]: Case): Usage {
  const path = join(folder, `${kind}-${count}`);
  const operands = {
    "as files": [path],
    "in one file": [`${path}.yaml`],
    "with --old": ["--old", path, path],
    piped: ["-"],
  }[form];
  const input = form === "piped" ? readFileSync(`${path}.yaml`) : undefined;
  const summary = `${count * 0.99} admitted, ${count / 100} denied`;
  return usageOf(["--resources", join(folder, "policies.json"), ...operands], summary, input);
}

function usageOf(options: readonly string[], summary: string, input?: Buffer): Usage {
  const preload = `--import=data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`;
  const args = [preload, "dist/postern.js", "check", ...options];
  // Linux starts a child's peak RSS at its parent's size, so the parent is a shell and not this process.
  const { stdout, stderr, output } = spawnSync("sh", ["-c", '"$@"; :', "sh", process.execPath, ...args], {
    input,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 64 << 20,
  });
  // Any other outcome would have measured a shorter path.
  if (!stdout.trimEnd().split("\n").at(-1)?.startsWith(summary)) {
    throw new Error(`postern check did not judge the benchmark's manifests: ${stdout.slice(-500)}${stderr}`);
  }
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3] as string);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const figure of checkGrowth()) {
    console.log(formatFigure(figure));
    if (!isMet(figure)) process.exitCode = 1;
  }
}
