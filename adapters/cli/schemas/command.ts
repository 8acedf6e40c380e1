import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { loadPack } from "../../../schemas/index.ts";
import type { KubeObject } from "../../../src/kube/objects.ts";
import { createSchemas } from "../../../src/schema/catalog.ts";
import { withDefinitions } from "../../../src/schema/compile/compile-pack.ts";
import { packText } from "../../../src/schema/compile/pack-text.ts";
import type { SchemaPack } from "../../../src/schema/pack.ts";
import { connect } from "../../node/connect.ts";
import { defineCommand, type Flags, type Io } from "../command.ts";
import { CONNECTION_OPTIONS } from "../connection.ts";
import { UsageError } from "../flags.ts";
import { describeReadError } from "../manifests/files.ts";
import { ResourceFiles } from "../project/resources.ts";
import { rethrowWithPlace } from "../project.ts";
import { notify } from "../report/report.ts";
import { printable } from "../terminal.ts";
import { packFromCluster } from "./from-cluster.ts";
import { packFromFiles } from "./from-files.ts";

const OPTIONS = {
  "kubernetes-version": { value: "VERSION", help: "Ask no cluster: start from the shipped pack, or from --openapi" },
  openapi: {
    value: "PATH",
    multiple: true,
    help: "OpenAPI v3 or Swagger 2 of that version, as JSON files or a folder",
  },
  resources: { value: "PATH", multiple: true, help: "Files or folders with CRDs to add" },
  out: { value: "FILE", help: "Where to write it; postern.schemas.json unless given" },
  ...CONNECTION_OPTIONS,
} as const;

export const command = defineCommand({
  description:
    "Compiles a schema pack: what Postern knows of each kind. It reads a cluster, with its CRDs, unless you give " +
    "--kubernetes-version. Name the file under `schemas` in postern.yaml.",
  options: OPTIONS,
  examples: [
    { about: "Take every kind from a cluster", command: "postern schemas --context production" },
    {
      about: "Add your CRDs to a shipped pack",
      command: "postern schemas --kubernetes-version 1.34 --resources crds/",
    },
    { about: "Compile saved OpenAPI", command: "postern schemas --kubernetes-version 1.35 --openapi openapi/" },
  ],
  async run(flags, _operands, io) {
    const { out = "postern.schemas.json", resources } = flags;
    const isCrd = (object: object): boolean => (object as KubeObject).kind === "CustomResourceDefinition";
    const crds = new ResourceFiles(io.cwd).read(resources).filter(isCrd);
    if (resources.length > 0 && crds.length === 0) throw new Error(`${resources.join(", ")}: there is no CRD here`);
    const pack = await startingPack(flags, io)
      .then((start) => withDefinitions(start, crds))
      .catch(rethrowWithPlace);
    const kinds = createSchemas(pack)
      .all()
      .filter((kind) => kind.servedByDefault);

    try {
      mkdirSync(dirname(resolve(io.cwd, out)), { recursive: true });
      writeFileSync(resolve(io.cwd, out), `${packText(pack)}\n`);
    } catch (cause) {
      throw new Error(`${out}: ${describeReadError(cause)}`, { cause });
    }
    const custom = kinds.filter((kind) => kind.custom).length;
    const counts = `${kinds.length - custom} built-in and ${custom} custom kinds`;
    io.stdout.write(`Wrote ${printable(out)}: ${counts}, for Kubernetes ${pack.kubernetesVersion}.\n`);
    return 0;
  },
});

async function startingPack(flags: Flags<typeof OPTIONS>, io: Io): Promise<SchemaPack> {
  const { "kubernetes-version": version, openapi, kubeconfig, context } = flags;
  if (version === undefined) {
    if (openapi.length > 0) {
      throw new UsageError("--openapi needs --kubernetes-version, which the documents do not state");
    }
    const connection = await connect({ kubeconfig: kubeconfig && resolve(io.cwd, kubeconfig), context, env: io.env });
    return packFromCluster(connection, (message) => notify(io, message));
  }
  if (kubeconfig || context) throw new UsageError("a cluster has its own version: drop --kubernetes-version");
  return openapi.length > 0 ? packFromFiles(version, openapi, io.cwd) : loadPack(version);
}
