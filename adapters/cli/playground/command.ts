import type { ServedProject } from "../../../playground/case.ts";
import { messageOf } from "../../../src/kube/status.ts";
import { listen } from "../../server/listen.ts";
import { defineCommand, type Io } from "../command.ts";
import { portNumber, UsageError } from "../flags.ts";
import { CLUSTER_OPTION, openProject, PROJECT_OPTIONS } from "../project.ts";
import { stopSignal } from "../signals.ts";
import { printable } from "../terminal.ts";
import { playgroundApp } from "./app.ts";
import { servedProject } from "./served-project.ts";
import { readSite, writeSite } from "./site.ts";

const HOST = "127.0.0.1";

export const command = defineCommand({
  description:
    "Serves a page on loopback, in which manifests are judged as you type. It starts with the project's policies.\n" +
    "It never gets the project's Secrets, and does not run its plugins.",
  options: {
    ...PROJECT_OPTIONS,
    ...CLUSTER_OPTION,
    port: { value: "N", help: "The port to listen on; any that is free, unless given" },
    out: { value: "FOLDER", help: "Write the site for a static host instead, with nothing of the project" },
  },
  examples: [
    { about: "Try manifests against this folder's policies", command: "postern playground" },
    { about: "Publish it", command: "postern playground --out site" },
  ],
  async run(flags, _operands, io): Promise<number> {
    if (flags.out !== undefined) {
      if (flags.port ?? flags.config ?? flags.cluster ?? flags.resources[0]) {
        throw new UsageError("--out serves nothing and holds no project, so it takes no other option");
      }
      writeSite(readSite(), flags.out, io.cwd);
      io.stderr.write(`Wrote the playground to ${printable(flags.out)}. Any static host can serve it.\n`);
      return 0;
    }

    const port = flags.port === undefined ? 0 : portNumber(flags.port);
    const read = async (): Promise<ServedProject> => servedProject(await openProject(flags, io.cwd), flags.cluster);
    const { omissions } = await read();
    const app = playgroundApp(readSite(), () => read().catch((error) => unreadable(error, io)));
    const server = await listen({ fetch: (request) => app.fetch(request) }, { host: HOST, port });
    const stopped = stopSignal(io);
    for (const sentence of omissions) io.stderr.write(`${printable(sentence)}\n`);
    io.stdout.write(`The playground is at http://${HOST}:${server.port}/\n`);
    await stopped;
    await server.close();
    return 0;
  },
});

/** The cause goes only to the terminal, as it may quote a file. */
function unreadable(error: unknown, { stderr }: Io): ServedProject {
  stderr.write(`postern: ${printable(messageOf(error))}\n`);
  const omissions = ["The project can no longer be read, so none of it is loaded: see the terminal."];
  return { policies: "", settings: "", release: "", omissions };
}
