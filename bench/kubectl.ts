// The built `postern check` beside programs that do less: Node doing nothing, and kubectl only reading the same files.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { kubeProgram } from "../test/support/programs.ts";
import { deploymentOf, writeManifests } from "./check.ts";
import { type Figure, ratio } from "./figure.ts";
import { milliseconds } from "./measure.ts";
import { pod } from "./workload.ts";

export function* checkBaselines(scratch: string): Generator<Figure> {
  const folder = join(scratch, "deployments");
  writeManifests(folder, deploymentOf(pod()), 10_000, { hasFaults: false });
  const check = (path: string) => [process.execPath, "dist/postern.js", "check", path];

  const one = fastest(15, [check(join(folder, "1.yaml")), [process.execPath, "-e", "0"]]);
  yield ratio("check of one file, against node -e 0", 2.5, one, milliseconds);
  const all = fastest(3, [
    check(folder),
    [kubeProgram("kubectl"), "label", "--local", "-f", folder, "a=b", "-o", "name"],
  ]);
  yield ratio("check of 10,000 Deployments, against kubectl", 0.8, all, milliseconds);
}

/** Each command's least wall time, as they take turns. */
function fastest(rounds: number, commands: string[][]): number[] {
  const best = commands.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [at, [command, ...args]] of commands.entries()) {
      const started = performance.now();
      const { status, stderr } = spawnSync(command, args, { stdio: ["ignore", "ignore", "pipe"] });
      if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed: ${stderr}`);
      best[at] = Math.min(best[at], performance.now() - started);
    }
  }
  return best;
}
