import { statSync } from "node:fs";
import { resolve } from "node:path";
import { loadPack } from "../../../schemas/index.ts";
import { exemptNamespacesOf } from "../../../src/config/registration/exempt.ts";
import { Checker } from "../../../src/judge/check/checker.ts";
import type { OldUnit } from "../../../src/judge/check/history.ts";
import { userNamed } from "../../../src/judge/judgement.ts";
import { apisServedWith } from "../../../src/judge/repository/capabilities.ts";
import { counted } from "../../../src/judge/results/result.ts";
import { defineCommand, type Io } from "../command.ts";
import { keepHeapSmall } from "../engine-settings.ts";
import { describeNotice, placeOfResource, ResourceFiles } from "../project/resources.ts";
import { openProject, type Project, rethrowWithPlace } from "../project.ts";
import { notify, Report } from "../report/report.ts";
import { Inputs } from "./inputs.ts";
import { CHECK_OPTIONS, type CheckFlags, refuseConflicts, withConfigured } from "./options.ts";

const SMALL_FILE_BYTES = 64 * 1024;

export const command = defineCommand({
  description:
    "Judges manifests as a cluster would when they are deployed, with your policies and plugins. It builds " +
    "kustomizations and charts, and follows Flux and Argo CD to their folders. CRDs, Namespaces and the like among " +
    "the inputs apply to the rest, in any order.\n\n" +
    "Exits with 0 if nothing is denied, 1 if something is, and 2 if it could not check everything.",
  operands: "[PATH... | -]",
  options: CHECK_OPTIONS,
  examples: [
    { about: "Check a repository", command: "postern check ." },
    { about: "Find the edits that a cluster would refuse", command: "postern check --old git:main ." },
    {
      about: "Check a chart against your policies, and see what they change",
      command: "postern check --resources policies/ --values prod.yaml --diff chart/",
    },
    { about: "Annotate a pull request", command: "postern check --output github ." },
  ],
  async run(given, operands, io) {
    const project = await openProject({ ...given, kubernetesVersion: given["kubernetes-version"] }, io.cwd);
    const flags = withConfigured(given, project);
    refuseConflicts(flags);
    const configured = project.config.check?.paths?.map((path) => project.path(path));
    const paths = operands.length > 0 ? operands : (configured ?? []);
    const inputs = new Inputs(io);
    try {
      return await report(await prepare(paths, inputs, flags, project, io), paths, flags, io);
    } finally {
      inputs.close();
    }
  },
});

async function prepare(paths: string[], inputs: Inputs, flags: CheckFlags, project: Project, io: Io): Promise<Checker> {
  const files = new ResourceFiles(io.cwd);
  const configured = await project.options(flags.cluster, files);
  // Without its policies a check passes, and nobody looks at why.
  for (const path of project.settings(flags.cluster).resources) {
    if (files.read([path]).length === 0) notify(io, `${path} holds no objects to load`);
  }
  const cluster = flags.server ? await (await import("./cluster.ts")).openCluster(flags, project, io) : undefined;
  const namespace = cluster?.namespace ?? flags.namespace ?? "default";
  const options = (await cluster?.withItsVersion(configured)) ?? configured;
  const pack = options.schemas ?? (await loadPack(options.kubernetesVersion));
  const { kubernetesVersion } = pack;
  const servedApis = (): string[] => apisServedWith(pack, options.runtimeConfig, options.resources);
  const { exclude, values, "allow-remote": allowsRemote } = flags;
  const choices = { exclude, values, allowsRemote, namespace, kubernetesVersion, servedApis };

  if (paths.length !== 1 || !isSmall(resolve(io.cwd, paths[0] as string))) await keepHeapSmall();
  const units = await inputs.open(paths, choices, [...flags.old, ...flags.catalog]);
  const old: OldUnit[] = [];
  for (const path of flags.old) old.push(...(await inputs.openOld(path, paths, choices)));
  const catalogs = flags.catalog.length > 0 ? await import("../repository/catalog.ts") : undefined;
  return Checker.of(units, {
    options: { ...options, cluster: cluster?.reader },
    namespace,
    userInfo: userNamed(flags.as, flags["as-group"]),
    via: flags.via,
    exemptNamespaces: exemptNamespacesOf(project.config.registration),
    old,
    catalogs: catalogs && flags.catalog.map((place) => catalogs.openCatalog(place, io)),
    ignoresMissingSchemas: flags["ignore-missing-schemas"],
    skipsPods: flags["skip-pods"],
    detail: { changes: flags.diff, steps: flags.explain },
    remotely: cluster?.remotely,
    shelf: inputs.scratch.shelf,
    placeOfResource,
    notify: (notice) => notify(io, describeNotice(notice)),
  }).catch(rethrowWithPlace);
}

async function report(checker: Checker, paths: string[], flags: CheckFlags, io: Io): Promise<number> {
  // A plain check writes no YAML, and so does not load the writer.
  const writeYaml = flags.print || flags.diff ? (await import("../../../src/yaml/write.ts")).stringifyYaml : undefined;
  const report = new Report(flags.output, io, flags.print ? io.stderr : io.stdout, writeYaml);
  for await (const { result, printed } of checker.check()) {
    report.add(result);
    if (flags.print && printed) report.write(`---\n${writeYaml?.(printed(Boolean(flags.namespace)))}`, io.stdout);
  }
  const { skippedFiles, remarks } = checker;
  report.summary.skippedFiles = skippedFiles;
  if (remarks.withoutDefinition > 0 && !flags.server) {
    const lack = counted(remarks.withoutDefinition, "object");
    report.notify(`no CRD for ${lack}: see --catalog, --resources and --ignore-missing-schemas`);
  }
  if (remarks.withUnknownValues > 0) {
    report.notify(
      `encrypted values and unknown variables went unchecked in ${counted(remarks.withUnknownValues, "object")}`,
    );
  }
  // pre-commit may name only files that hold no manifests.
  const isOnlyOthers = paths.length > 0 && paths.every((path) => isFilled(resolve(io.cwd, path)));
  if (report.count === 0 && !isOnlyOthers) {
    throw new Error(
      `found no manifests to check${skippedFiles ? `, only ${counted(skippedFiles, "other file")}` : ""}`,
    );
  }
  return report.end() || Number(flags["fail-on-warning"] && report.summary.warnings > 0);
}

function isSmall(path: string): boolean {
  return isFilled(path) && statSync(path).size < SMALL_FILE_BYTES;
}

/** A render that failed leaves an empty file, which is no success. */
function isFilled(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return Boolean(stats?.isFile() && stats.size > 0);
}
