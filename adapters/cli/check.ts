import { Checker } from "../../src/judge/check/checker.ts";
import { World } from "../../src/judge/check/world.ts";
import { type Judgement, userNamed } from "../../src/judge/judgement.ts";
import type { Input } from "../../src/judge/manifests/manifest.ts";
import { readManifests } from "../../src/judge/manifests/read.ts";
import { replay } from "../../src/judge/results/changes.ts";
import { describe, describeFailure, describeMalformed } from "../../src/judge/results/describe.ts";
import { counted } from "../../src/judge/results/result.ts";
import type { RuleBook } from "../../src/judge/results/rules.ts";
import { stringifyYaml } from "../../src/yaml/write.ts";
import { Inputs } from "./check/inputs.ts";
import { CHECK_OPTIONS, type CheckFlags, refuseConflicts } from "./check/options.ts";
import { defineCommand, type Io } from "./command.ts";
import { readResources } from "./manifests/resources.ts";
import { describeNotice, placeOfResource, ResourceFiles } from "./project/resources.ts";
import { openProject, rethrowWithPlace } from "./project.ts";
import { notify, Report } from "./report/report.ts";

export const command = defineCommand({
  description:
    "Judges manifests as an API server would, with your policies and plugins. CRDs, Namespaces and the like among " +
    "the inputs apply to the rest, in any order.\n\n" +
    "Exits with 0 if nothing is denied, 1 if something is, and 2 if it could not check everything.",
  operands: "[PATH... | -]",
  options: CHECK_OPTIONS,
  examples: [
    { about: "Check a folder against Kubernetes' own rules", command: "postern check manifests/" },
    {
      about: "Check a chart against your policies, and see what they change",
      command: "helm template ./chart | postern check --resources policies/ --diff -",
    },
    { about: "Find the edits that a cluster would refuse", command: "postern check --old main/manifests/ manifests/" },
    { about: "Annotate a pull request", command: "postern check --output github manifests/" },
  ],
  async run(flags, paths, io) {
    refuseConflicts(flags);
    const inputs = new Inputs();
    try {
      await inputs.open(paths, io);
      return await check(inputs.all, flags, io);
    } finally {
      inputs.close();
    }
  },
});

async function check(inputs: readonly Input[], flags: CheckFlags, io: Io): Promise<number> {
  const { checker, rules } = await prepare(inputs, flags, io);
  const report = new Report(flags.output, io, flags.print ? io.stderr : io.stdout);
  const detail = { changes: flags.diff, steps: flags.explain };
  for (const input of inputs) {
    for (const entry of readManifests(input)) {
      if (entry.type === "skipped") report.summary.skippedFiles++;
      else if (entry.type === "unreadable") report.add(describeFailure({ file: entry.file }, entry.problem, rules));
      else if (entry.type === "malformed") report.add(describeMalformed(entry, rules));
      else {
        const judgement = await checker.judge(entry);
        report.add(describe(judgement, entry, rules, detail));
        if (flags.print && judgement.faults.length === 0) report.write(manifestOf(judgement, flags), io.stdout);
      }
    }
  }
  if (checker.withoutDefinition > 0) {
    const lack = counted(checker.withoutDefinition, "object");
    report.notify(`no CRD for ${lack}: see --resources and --ignore-missing-schemas`);
  }
  if (report.count > 0) return report.end();
  const { skippedFiles } = report.summary;
  throw new Error(`found no manifests to check${skippedFiles ? `, only ${counted(skippedFiles, "other file")}` : ""}`);
}

async function prepare(
  inputs: readonly Input[],
  flags: CheckFlags,
  io: Io,
): Promise<{ checker: Checker; rules: RuleBook }> {
  const project = await openProject({ ...flags, kubernetesVersion: flags["kubernetes-version"] }, io.cwd);
  const files = new ResourceFiles(io.cwd);
  const options = await project.options(flags.cluster, files);
  // Without its policies a check passes, and nobody looks at why.
  for (const path of project.settings(flags.cluster).resources) {
    if (files.read([path]).length === 0) notify(io, `${path} holds no objects to load`);
  }
  const cluster = flags.server ? await (await import("./check/cluster.ts")).openCluster(flags, project, io) : undefined;
  const namespace = cluster?.namespace ?? flags.namespace ?? "default";

  const world = new World({ ...options, cluster: cluster?.reader }, namespace, placeOfResource);
  const pipeline = await world.load(inputs).catch(rethrowWithPlace);
  for (const notice of world.notices) notify(io, describeNotice(notice));
  const checker = new Checker(pipeline, world, {
    namespace,
    userInfo: userNamed(flags.as, flags["as-group"]),
    ignoresMissingSchemas: flags["ignore-missing-schemas"],
    oldObjects: readResources(flags.old, io.cwd).map(({ object }) => object),
    remotely: cluster?.judgeIn?.(pipeline, world),
  });
  return { checker, rules: world.ruleBook(pipeline) };
}

/** Defaulted and mutated, but without what only a cluster may assign, so that it can be applied. */
function manifestOf({ object: sent, trace }: Judgement, flags: CheckFlags): string {
  const { apiVersion, kind, metadata, ...rest } = replay(sent, trace).object;
  const { uid, resourceVersion, creationTimestamp, generation, managedFields, ...written } = metadata;
  if (!sent.metadata?.namespace && !flags.namespace) delete written.namespace;
  const status = sent.status === undefined ? undefined : rest.status;
  return `---\n${stringifyYaml({ apiVersion, kind, metadata: written, ...rest, status })}`;
}
