import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { defineCommand } from "../command.ts";
import { openProject, PROJECT_OPTIONS } from "../project.ts";
import { printable } from "../terminal.ts";
import { gatherContents } from "./contents.ts";
import { moduleText } from "./module.ts";
import { refuseWhatNeedsAHost } from "./portable.ts";

export const command = defineCommand({
  description:
    "Writes the configuration, resources, plugins and schema packs as one ES module, for createWorker from\n" +
    "postern/worker. It loads them all first, so that a fault shows here and not at the edge. It holds no credentials.",
  options: {
    ...PROJECT_OPTIONS,
    out: { value: "FILE", help: "Where to write it; postern.bundle.js unless given" },
  },
  examples: [{ about: "Build and deploy a Worker", command: "postern bundle && wrangler deploy" }],
  async run(flags, _operands, io): Promise<number> {
    const { out = "postern.bundle.js" } = flags;
    const project = await openProject(flags, io.cwd);
    refuseWhatNeedsAHost(project);
    const warnings = new Set<string>();
    const { contents, uses } = await gatherContents(project, (message) => warnings.add(message));
    const text = await moduleText(project, contents, uses);

    const file = resolve(io.cwd, out);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    for (const warning of warnings) io.stderr.write(`warning: ${printable(warning)}\n`);
    const versions = contents.packs.map(({ kubernetesVersion }) => kubernetesVersion).join(", ");
    io.stdout.write(
      `Wrote ${printable(out)}: ${Math.ceil(Buffer.byteLength(text) / 1000)} kB, for Kubernetes ${versions}.\n`,
    );
    return 0;
  },
});
