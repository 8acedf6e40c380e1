import { fixedReader, layered } from "../../cluster/fixed.ts";
import type { Authorizer, ClusterReader } from "../../cluster/reader.ts";
import type { Server } from "../../kinds/strategy.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Notice } from "../../kube/resource-error.ts";
import { messageOf } from "../../kube/status.ts";
import type { Schemas } from "../../schema/schemas.ts";
import { type Engine, engineAmong } from "../engine.ts";
import { Chain, type Step } from "../hooks/chain.ts";
import type { Pipeline } from "../pipeline.ts";
import type { Plugin, PluginEnvironment } from "../plugin.ts";
import { areSame, inheritRevisions, remember, revisionOf } from "./compile-cache.ts";
import { type Definitions, loadDefinitions, type tryDefinedRules } from "./definitions.ts";
import { likelySlips, refuseMisspeltPolicy } from "./mistakes.ts";
import { isDefinition } from "./resources.ts";
import { type LoadedRollout, stepOf } from "./steps.ts";

/** What stays the same from one load of an admission to the next. */
export interface Fixtures extends Pick<PluginEnvironment, "allowedHosts" | "standIns"> {
  readonly server: Server;
  readonly engines: readonly Engine[];
  readonly inTree: readonly Plugin[];
  readonly plugins: readonly Plugin[];
  readonly cluster: ClusterReader | undefined;
  readonly authorize: Authorizer | undefined;
  /** Gives the resources that are only looked up the form in which a cluster would hold them. */
  store(resources: KubeObject[], schemas: Schemas, server: Server, notices: Notice[]): Promise<KubeObject[]>;
  readonly tryDefinedRules: typeof tryDefinedRules;
}

interface Compiled {
  /** Of the engine's resources. */
  readonly revisions: readonly KubeObject[];
  readonly plugins: readonly Plugin[];
}

/** A pipeline, with what the next load can take over from it. */
export interface Build {
  readonly pipeline: Pipeline;
  readonly definitions: Definitions;
  readonly compiled: ReadonlyMap<Engine, Compiled>;
  /** Whether any Namespace is among the resources, or there is a cluster to ask. */
  readonly knowsNamespaces: boolean;
}

/** Builds a pipeline, compiling only what differs from `earlier`. It changes nothing, so a failure leaves no trace. */
export async function build(
  fixtures: Fixtures,
  resources: readonly KubeObject[],
  rollout: LoadedRollout,
  earlier: Build | undefined,
  notices: Notice[],
): Promise<Build> {
  const { server, engines, cluster, authorize, allowedHosts, standIns } = fixtures;
  const { crds, policies, data } = sortOut(resources, engines);
  const definitions = await loadDefinitions(server.pack, crds, earlier?.definitions, fixtures.tryDefinedRules);
  const { schemas } = definitions;
  const { now, random, pack, gates } = server;
  const environment: PluginEnvironment = {
    kubernetesVersion: pack.kubernetesVersion,
    schemas,
    gates,
    allowedHosts,
    standIns,
    authorize,
    convert: cluster?.convert?.bind(cluster),
    now,
    random,
  };

  for (const resource of data) refuseMisspeltPolicy(resource, engines, schemas);
  const files = fixedReader(await fixtures.store(data, schemas, server, notices));
  const reader = cluster ? layered(files, cluster) : files;

  const compiled = new Map<Engine, Compiled>();
  for (const engine of engines) {
    const own = policies.get(engine);
    if (!own) continue;
    const last = earlier?.compiled.get(engine);
    inheritRevisions(own, last?.revisions ?? []);
    const revisions = own.map(revisionOf);
    const isCurrent = last && earlier?.definitions.schemas === schemas && areSame(last.revisions, revisions);
    const plugins = isCurrent ? last.plugins : await engine.compile(own, environment, notices);
    compiled.set(engine, { revisions, plugins });
  }

  const rules = [...[...compiled.values()].flatMap(({ plugins }) => plugins), ...fixtures.plugins];
  const own = rules.map((plugin) => stepOf(plugin, rollout));
  const all = [...fixtures.inTree.map((plugin) => stepOf(plugin, rollout)), ...own];
  if (!earlier) for (const step of all) if (step.plugin.setup) await setUp(step, environment);
  for (const notice of likelySlips(all, fixtures.plugins, rollout, environment)) notices.push(notice);

  const pipeline = {
    environment,
    server,
    reader,
    assumesNamespaces: !cluster,
    admit: chainsOf(all, "admit"),
    webhook: chainsOf(own, "webhook"),
  };
  const knowsNamespaces = cluster !== undefined || data.some(({ kind }) => kind === "Namespace");
  return { pipeline, definitions, compiled, knowsNamespaces };
}

function sortOut(
  resources: readonly KubeObject[],
  engines: readonly Engine[],
): { crds: KubeObject[]; policies: Map<Engine, KubeObject[]>; data: KubeObject[] } {
  const crds: KubeObject[] = [];
  const policies = new Map<Engine, KubeObject[]>();
  const data: KubeObject[] = [];
  for (const resource of resources) {
    if (isDefinition(resource)) {
      crds.push(resource);
      continue;
    }
    const engine = engineAmong(engines, resource);
    if (!engine) data.push(resource);
    else if (policies.has(engine)) policies.get(engine)?.push(resource);
    else policies.set(engine, [resource]);
  }
  return { crds, policies, data };
}

/** Clusters that have the same steps share their chains. */
function chainsOf(steps: readonly Step[], route: "admit" | "webhook"): Pipeline["admit"] {
  const make = (): Pipeline["admit"] => ({
    mutate: new Chain("mutate", steps),
    validate: new Chain("validate", steps),
  });
  const last = steps.at(-1);
  return last ? remember(last, route, steps, make) : make();
}

async function setUp({ plugin, actor }: Step, environment: PluginEnvironment): Promise<void> {
  try {
    await plugin.setup?.(environment);
  } catch (cause) {
    throw new Error(`${actor.type} "${actor.name}" could not be set up: ${messageOf(cause)}`, { cause });
  }
}
