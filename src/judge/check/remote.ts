import type { Resource } from "../../cluster/resource.ts";
import type { Cause } from "../../kube/field-errors.ts";
import type { JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { messageOf, type Status } from "../../kube/status.ts";
import { diff } from "../../patch/diff.ts";
import type { TraceEntry } from "../../pipeline/events.ts";
import type { Actor } from "../../pipeline/findings.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import { decode } from "../../schema/decode/decode.ts";
import { type Judgement, judgeByHooks, type Write, withoutObject } from "../judgement.ts";
import { judgeLocally } from "./local.ts";
import { type DryRunner, faultsOf } from "./server.ts";

export interface Remote {
  readonly runner: DryRunner;
  /** The inputs that others may need, and that a dry run cannot put into the cluster. */
  readonly pending: readonly KubeObject[];
  readonly defaultNamespace: string;
}

const CLUSTER: Actor = { type: "server", name: "dry-run" };

/** The cluster takes the API server's steps, and the project's policies and plugins then get what it would store. */
export async function judgeRemotely(pipeline: Pipeline, remote: Remote, write: Write): Promise<Judgement> {
  const { apiVersion, kind, metadata } = write.object;
  try {
    const resource = await remote.runner.resourceOf(write.object);
    if (resource) {
      const namespace = resource.namespaced ? String(metadata?.namespace || remote.defaultNamespace) : "";
      return await judgeServed(pipeline, remote, { ...write, namespace }, resource);
    }
  } catch (error) {
    return refused(write, "failed", [{ message: messageOf(error) }]);
  }
  const isDefinedByInput = remote.pending.some(({ spec }) => {
    const { group, names } = (spec ?? {}) as JsonObject;
    return (names as JsonObject | undefined)?.kind === kind && apiVersion.startsWith(`${group}/`);
  });
  if (isDefinedByInput) return judgeAhead(pipeline, write, "its CustomResourceDefinition");
  const message = `the cluster does not serve ${kind} in ${apiVersion}`;
  return { ...refused(write, "denied", []), faults: [{ message, by: { type: "server", name: "schema" } }] };
}

async function judgeServed(pipeline: Pipeline, remote: Remote, write: Write, resource: Resource): Promise<Judgement> {
  const outcome = await remote.runner.try(resource, write.namespace, write.object, pipeline.environment.schemas);
  const asked = { ...write, oldObject: outcome.oldObject };
  if ("refusal" in outcome) {
    const awaited = remote.pending.find((object) => isMissing(object, outcome.refusal));
    if (awaited) return judgeAhead(pipeline, write, `${awaited.kind} ${awaited.metadata.name}`);
    const typeErrors = outcome.refusal.code === 400 ? typeErrorsIn(write.object, pipeline) : [];
    return refused(asked, "denied", typeErrors.length > 0 ? typeErrors : faultsOf(outcome.refusal));
  }
  const judgement = await judgeByHooks(
    withoutObject(pipeline, write),
    { ...asked, object: outcome.object },
    resource.name,
  );
  const patch = diff(write.object, outcome.object);
  const step: TraceEntry = {
    phase: "mutate",
    actor: CLUSTER,
    outcome: "passed",
    notes: [],
    faults: [],
    warnings: [],
    annotations: [],
    patch,
  };
  return {
    ...judgement,
    object: write.object,
    warnings: [...outcome.warnings.map((message) => ({ message, by: CLUSTER })), ...judgement.warnings],
    trace: [step, ...judgement.trace],
  };
}

/** The cluster names only the first, and by its Go type, which leads to no line of the file. */
function typeErrorsIn(object: KubeObject, { environment }: Pipeline): readonly Cause[] {
  const schema = environment.schemas.find(object.apiVersion, object.kind);
  return schema && !schema.custom ? decode(schema, object as JsonObject).typeErrors : [];
}

/** Such as `namespaces "shop" not found`, or `no PriorityClass with name high was found`. */
function isMissing({ kind, metadata: { name } }: KubeObject, { code, message }: Status): boolean {
  const text = message.toLowerCase();
  const phrases = [` "${name}" not found`, `s "${name}" not found`, ` with name ${name} was found`];
  return (code === 403 || code === 404) && phrases.some((phrase) => text.includes(kind.toLowerCase() + phrase));
}

async function judgeAhead(pipeline: Pipeline, write: Write, awaited: string): Promise<Judgement> {
  const judgement = await judgeLocally(pipeline, write);
  const message = `checked with the local schemas only, as ${awaited} is not in the cluster yet`;
  return { ...judgement, warnings: [{ message, by: CLUSTER }, ...judgement.warnings] };
}

function refused(write: Write, verdict: "denied" | "failed", faults: readonly Cause[]): Judgement {
  return { ...write, verdict, faults: faults.map((fault) => ({ ...fault, by: CLUSTER })), warnings: [], trace: [] };
}
