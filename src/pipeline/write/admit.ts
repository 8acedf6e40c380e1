import { loadStrategy } from "../../kinds/index.ts";
import type { Strategy, Write } from "../../kinds/strategy.ts";
import { type Awaitable, after } from "../../kube/awaitable.ts";
import { FieldErrors } from "../../kube/field-errors.ts";
import { copy, type JsonObject } from "../../kube/json.ts";
import { isNamespaces, type KubeObject } from "../../kube/objects.ts";
import { describeCause, failure } from "../../kube/status.ts";
import { diff } from "../../patch/diff.ts";
import { decode } from "../../schema/decode/decode.ts";
import { asStored } from "../../schema/decode/stored.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { mutate, validate } from "../hooks/phases.ts";
import {
  type Denial,
  type Pipeline,
  type Run,
  type RunOptions,
  type Settler,
  startRun,
  traceStep,
} from "../hooks/run.ts";
import { checkMutation } from "../hooks/settle.ts";
import { type AdmitResult, requestDenial, resultOf, serverDenial } from "../result.ts";
import { type AdmitRequest, malformed } from "./admit-request.ts";
import { assignIdentity, completeStored, dropIdentity, keepIdentity } from "./identity.ts";
import { applyDefaults, type Received, receive } from "./receive.ts";

interface Kind {
  readonly schema: KindSchema;
  readonly rules: Strategy;
}

/** The whole pipeline, standing in for the API server. */
export function admit(pipeline: Pipeline, input: AdmitRequest, options: RunOptions): Awaitable<AdmitResult> {
  const started = options.observe ? performance.now() : 0;
  const decided = (run: Pick<Run, "denial"> & Partial<Run>): void => {
    const seconds = (performance.now() - started) / 1000;
    const { request, denial } = run;
    options.observe?.({
      type: "decision",
      route: "admit",
      request,
      allowed: !denial,
      deniedBy: denial?.deniedBy,
      seconds,
    });
  };

  const unreadable = malformed(input);
  const received: Received | Denial = unreadable
    ? serverDenial("request", unreadable)
    : receive(pipeline.environment.schemas, pipeline.server, input);
  if ("status" in received) {
    decided({ denial: received });
    return { allowed: false, ...received, warnings: [], auditAnnotations: {}, ...(options.trace && { trace: [] }) };
  }

  const { schema } = received;
  const sent = received.object && (input.object as object);
  return after(schema && loadStrategy(schema, input.subResource), (rules) => {
    const kind = schema && rules && { schema, rules };
    const run = begin(pipeline, received, kind, options);
    traceChange(run, "defaults", sent);

    const validated = after(mutate(run, pipeline.admit.mutate), () => {
      if (!run.denial && kind && run.object) prepareAndCheck(pipeline, run, kind, run.object);
      return run.denial ? undefined : validate(run, pipeline.admit.validate);
    });
    return after(validated, () => {
      if (options.observe) decided(run);
      if (kind && run.object && !run.denial) run.object = asStored(kind.schema, run.object);
      return resultOf(run, sent);
    });
  });
}

/** Starts a run on the objects as the first admission plugin gets them. */
function begin(pipeline: Pipeline, received: Received, kind: Kind | undefined, options: RunOptions): Run {
  const { object, oldObject } = received;
  if (kind) applyDefaults(received, kind.rules, pipeline.server);
  if (oldObject) completeStored(oldObject.metadata, object?.metadata, pipeline.server);
  else if (kind && object) dropIdentity(object.metadata);

  const run = startRun(pipeline, received, settlerFor(pipeline, kind), options);
  for (const warning of received.warnings) run.warnings.push(warning);
  return run;
}

function settlerFor({ server }: Pipeline, kind: Kind | undefined): Settler {
  return {
    isWebhook: false,
    settle(mutated, before) {
      if (!kind) return copy(mutated);
      const { object, typeErrors } = decode(kind.schema, mutated as JsonObject);
      checkMutation(mutated, before, typeErrors);
      kind.rules.defaults?.(object, server);
      return object;
    },
  };
}

function prepareAndCheck({ server }: Pipeline, run: Run, { schema, rules }: Kind, object: KubeObject): void {
  const { oldObject: old, request } = run;
  const { metadata } = object;
  if (!schema.namespaced) delete metadata.namespace;
  else if ((metadata.namespace ??= request.namespace) !== request.namespace) {
    const message = `a mutation moved the object from the namespace "${request.namespace}" to "${metadata.namespace}"`;
    run.denial = requestDenial(400, message);
    return;
  }

  const before = run.trace && copy(object);
  const warned = run.warnings.length;
  const hasGeneratedName = !old && assignIdentity(metadata, server);
  if (old) keepIdentity(metadata, old.metadata);
  const write: Write<KubeObject> = {
    old,
    schema: schema.root,
    server,
    request,
    hasGeneratedName,
    warn: (message, field) => run.warnings.push(field ? `${field}: ${message}` : message),
  };
  rules.prepare?.(object, write);
  traceChange(run, "preparation", before);

  const name = metadata.name ?? "";
  if (!old && name !== request.name) {
    run.request = { ...request, name, namespace: isNamespaces(request.resource) ? name : request.namespace };
  }
  const refusal = rules.refusal?.(object, write);
  if (refusal) {
    run.denial = serverDenial("rules", refusal);
    return;
  }
  const errors = new FieldErrors();
  rules.check(object, errors, write);
  const { causes } = errors;
  if (causes.length === 0) rules.warnings?.(object, write);
  else {
    const { group, kind } = schema;
    const message = `${group ? `${kind}.${group}` : kind} "${name}" is invalid: ${causes.map(describeCause).join("; ")}`;
    run.denial = serverDenial("rules", failure(422, message, { name, group, kind, causes }));
  }
  if (!run.trace) return;
  const outcome = run.denial ? "denied" : "passed";
  const warnings = run.warnings.slice(warned);
  traceStep(run, { phase: "validate", actor: { type: "server", name: "rules" }, outcome, faults: causes, warnings });
}

function traceChange(run: Run, name: string, before: object | undefined): void {
  if (!run.trace || !before) return;
  const patch = diff(before, run.object);
  traceStep(run, {
    phase: "mutate",
    actor: { type: "server", name },
    outcome: patch.length > 0 ? "mutated" : "passed",
    patch,
  });
}
