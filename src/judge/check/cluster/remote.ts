import type { Resource } from "../../../cluster/resource.ts";
import type { Cause } from "../../../kube/field-errors.ts";
import type { JsonObject } from "../../../kube/json.ts";
import type { KubeObject } from "../../../kube/objects.ts";
import { messageOf, type Status } from "../../../kube/status.ts";
import { diff } from "../../../patch/diff.ts";
import { PatchError } from "../../../patch/patch-error.ts";
import type { TraceEntry } from "../../../pipeline/events.ts";
import { decode } from "../../../schema/decode/decode.ts";
import type { Schemas } from "../../../schema/schemas.ts";
import { type Judgement, judgeByHooks, remark, ruled, type Write, withFindings } from "../../judgement.ts";
import { isHook } from "../sending.ts";
import type { Trial } from "../trial.ts";
import type { World } from "../world/world.ts";
import { type DryRunner, faultsOf } from "./dry-run.ts";

const CLUSTER = "dry-run";

/** The cluster takes the API server's steps, and the project's policies and plugins then get what it would store. */
export function judgeOn(runner: DryRunner, world: World, defaultNamespace: string): Trial["remotely"] {
  return async (trial, locally) => {
    const { manifest, userInfo } = trial;
    const write = { object: manifest, namespace: trial.namespace, userInfo };
    const ahead = async (reason: string): Promise<Judgement> =>
      withFindings(await locally(), [remark(CLUSTER, "warning", `checked with the local schemas only, as ${reason}`)]);
    try {
      const resource = await runner.resourceOf(manifest);
      if (resource) {
        const namespace = resource.namespaced ? trial.namespace || defaultNamespace : "";
        return await judgeServed(runner, world, trial, { ...write, namespace }, resource, ahead);
      }
    } catch (error) {
      if (error instanceof PatchError) return ruled(write, "denied", [remark("apply", "error", error.message)]);
      return ruled(write, "failed", [remark(CLUSTER, "error", messageOf(error))]);
    }
    if (world.inputRules.definesKindOf(manifest))
      return ahead("its CustomResourceDefinition is not in the cluster yet");
    const message = `the cluster does not serve ${manifest.kind} in ${manifest.apiVersion}`;
    return ruled(write, "denied", [remark("schema", "error", message)]);
  };
}

async function judgeServed(
  runner: DryRunner,
  world: World,
  { venue, via }: Trial,
  write: Write,
  resource: Resource,
  ahead: (reason: string) => Promise<Judgement>,
): Promise<Judgement> {
  const outcome = await runner.try(resource, write, via, venue.admission.loaded());
  const asked = { ...write, oldObject: outcome.oldObject };
  if (outcome.oldObject && isHook(write.object)) return ahead("a dry run cannot delete the hook that ran before");
  if ("refusal" in outcome) {
    const { refusal } = outcome;
    const awaited = world.stock.find((kind, name) => isMissing(kind, name, refusal));
    if (awaited) return ahead(`${awaited} is not in the cluster yet`);
    const typeErrors = [400, 500].includes(refusal.code) ? typeErrorsIn(write.object, world.schemas) : [];
    const faults = typeErrors.length > 0 ? typeErrors : faultsOf(refusal);
    return ruled(
      asked,
      "denied",
      faults.map((fault) => ({ ...remark(CLUSTER, "error", ""), ...fault })),
    );
  }
  const judgement = await judgeByHooks(venue, { ...asked, object: outcome.object }, resource.name);
  const step: TraceEntry = {
    phase: "mutate",
    actor: { type: "server", name: CLUSTER },
    outcome: "passed",
    notes: [],
    faults: [],
    warnings: [],
    annotations: [],
    patch: diff(write.object, outcome.object),
  };
  const warnings = outcome.warnings.map((message) => remark(CLUSTER, "warning", message));
  return { ...withFindings(judgement, warnings), object: write.object, trace: [step, ...judgement.trace] };
}

/** The cluster names only the first, and by its Go type, which leads to no line of the file. */
function typeErrorsIn(object: KubeObject, schemas: Schemas): readonly Cause[] {
  const schema = schemas.find(object.apiVersion, object.kind);
  return schema && !schema.custom ? decode(schema, object as JsonObject).typeErrors : [];
}

/** Such as `namespaces "shop" not found`, or `no PriorityClass with name high was found`. */
function isMissing(kind: string, name: string, { code, message }: Status): boolean {
  const text = message.toLowerCase();
  const phrases = [` "${name}" not found`, `s "${name}" not found`, ` with name ${name} was found`];
  return (code === 403 || code === 404) && phrases.some((phrase) => text.includes(kind.toLowerCase() + phrase));
}
