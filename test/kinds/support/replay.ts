// Checks the rows themselves against a real API server: tsx test/kinds/support/replay.ts [VERSION] [TEST_PATH...]
// With REPLAY_ALL_GATES=1, a 1.34 server has its gates on, and so stands in for later versions.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { startApiServer } from "../../support/api-server.ts";
import { allGatesOn, gateFlags } from "./gates.ts";

const [version = "1.34", ...paths] = process.argv.slice(2);
const server = await startApiServer({
  version,
  flags: process.env.REPLAY_ALL_GATES ? gateFlags(allGatesOn(34)) : [],
});
try {
  // A whole file may be about kinds that this version lacks.
  const flags = ["--project=unit", "--no-file-parallelism", "--passWithNoTests"];
  const args = ["vitest", "run", ...flags, ...(paths.length ? paths : ["test/kinds"])];
  const env = { ...process.env, REPLAY_KUBECONFIG: server.kubeconfig };
  [process.exitCode] = await once(spawn("npx", args, { env, stdio: "inherit" }), "exit");
} finally {
  await server.stop();
}
