import { lstatSync, mkdirSync, type Stats, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { defineCommand } from "../command.ts";
import { DEFAULT_FILES } from "../project.ts";
import { STARTER_FILES } from "./files.ts";

const NEXT = `
Next:
  npx postern test         runs the policy's test
  npx postern check PATH   judges your manifests by it
  npx postern playground   lets you try it in a browser
`;

export const command = defineCommand({
  description: "Writes postern.yaml, a policy and its test into this folder. If one of them exists, it writes nothing.",
  options: {},
  examples: [{ about: "Start a project, and run its test", command: "postern init && postern test" }],
  async run(_flags, _operands, { cwd, stdout }): Promise<number> {
    const paths = Object.keys(STARTER_FILES);
    const entryAt = (path: string): Stats | undefined => lstatSync(resolve(cwd, path), { throwIfNoEntry: false });
    const taken =
      paths.map(dirname).find((folder) => entryAt(folder)?.isFile()) ?? [...DEFAULT_FILES, ...paths].find(entryAt);
    if (taken) throw new Error(`${taken} exists already, so nothing was written`);

    for (const [path, text] of Object.entries(STARTER_FILES)) {
      mkdirSync(resolve(cwd, dirname(path)), { recursive: true });
      writeFileSync(resolve(cwd, path), text, { flag: "wx" });
      stdout.write(`Wrote ${path}\n`);
    }
    stdout.write(NEXT);
    return 0;
  },
});
