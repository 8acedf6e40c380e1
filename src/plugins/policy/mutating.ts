import { CelError, type Program, toApplyConfiguration, toJsonPatch, type Value } from "../../cel/index.ts";
import { apiVersionUnder, convertsBack } from "../../kinds/conversion.ts";
import { type Awaitable, after, inTurn } from "../../kube/awaitable.ts";
import { joinPath } from "../../kube/field-errors.ts";
import { copy, isObject, type JsonObject, overwrite } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { describeCause, messageOf } from "../../kube/status.ts";
import { applyConfiguration } from "../../patch/apply-configuration.ts";
import { applyPatch } from "../../patch/json-patch.ts";
import type { Subject } from "../../pipeline/match/selectors.ts";
import type { MutateContext, Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import { describeUnknown } from "../../pipeline/write/receive.ts";
import { decode } from "../../schema/decode/decode.ts";
import type { Binding } from "./binding.ts";
import {
  type Dispatch,
  describeFailure,
  dispatch,
  evaluationOf,
  type Invocation,
  ignore,
  meetsConditions,
} from "./invocation.ts";
import { Policy } from "./policy.ts";
import { findRepeatedKey } from "./repeated-keys.ts";
import type { MutatingSpec } from "./spec.ts";

interface Mutation {
  readonly program: Program;
  /** Throws if the result cannot be applied. */
  apply(result: Value, invocation: Invocation, context: MutateContext): void;
}

/** The API server answers this with 500, whatever the failure policy. */
class Undecodable extends Error {}

// The API server picks a pass's policies before it runs any, so a label that one adds does not bring in another.
const labelsAtStart = new WeakMap<RequestInfo, Subject["object"][]>();

export class MutatingPolicy extends Policy implements Dispatch {
  readonly #mutations: readonly Mutation[];
  /** What ran in the first pass, since only that may run again. Kept only under `IfNeeded`. */
  readonly #invoked: WeakMap<RequestInfo, Set<string>> | undefined;

  constructor(resource: KubeObject, spec: MutatingSpec) {
    super(resource, spec);
    this.#invoked = spec.reinvocationPolicy === "IfNeeded" ? new WeakMap() : undefined;
    this.#mutations = spec.mutations.map((mutation, index) => {
      const [role, { expression }, apply] =
        mutation.patchType === "JSONPatch"
          ? (["jsonPatch", mutation.jsonPatch, patch] as const)
          : (["applyConfiguration", mutation.applyConfiguration, merge] as const);
      return { program: this.compile(`spec.mutations[${index}].${role}.expression`, expression, role), apply };
    });
  }

  hooks(bindings: readonly Binding[], pinsLabels: boolean): Partial<Plugin> {
    // The API server's second pass evaluates the conditions even of a policy that it will not run again.
    const mayFailLater = this.conditions.length > 0 && this.spec.failurePolicy === "Fail";
    return {
      // It also counts a policy's own change as a reason to run it again.
      reinvocationPolicy: this.#invoked || mayFailLater ? "AfterAnyChange" : "Never",
      mutate: (context) => dispatch(this, bindings, context, pinsLabels ? pinned(context) : context, this),
    };
  }

  invoke(invocation: Invocation): Awaitable<void> {
    const context = invocation.context as MutateContext;
    return after(
      invocation.replay.run(() => meetsConditions(invocation)),
      (matches) => {
        if (typeof matches === "string") return this.fail(context, invocation.binding, matches);
        if (!matches || !this.#isDue(invocation, context)) return;
        return inTurn(this.#mutations, (mutation) =>
          after(
            invocation.replay.run(() => evaluationOf(invocation).evaluate(mutation.program)),
            (result) => this.#apply(mutation, result, invocation, context),
          ),
        );
      },
    );
  }

  fail(context: ValidateContext, binding: Binding, problem: string): void {
    if (this.spec.failurePolicy === "Ignore") ignore(context, problem);
    else context.deny(`${this.#title(binding)} denied request: ${problem}`);
  }

  #isDue({ binding, param }: Invocation, { request, isReinvocation }: MutateContext): boolean {
    if (!this.#invoked) return !isReinvocation;
    const key = `${binding.name}/${param?.metadata.namespace}/${param?.metadata.name}`;
    const invoked = this.#invoked.get(request) ?? new Set();
    if (!isReinvocation) this.#invoked.set(request, invoked.add(key));
    return invoked.has(key);
  }

  #apply({ program, apply }: Mutation, result: Value, invocation: Invocation, context: MutateContext): void {
    const { binding, version } = invocation;
    const { object, request } = context;
    // Under Fail the request is over anyway.
    const untouched = this.spec.failurePolicy === "Ignore" ? { ...object } : undefined;
    try {
      if (result instanceof CelError) throw new Error(describeFailure(program, result));
      if (version !== request.resource.version && !convertsBack(request)) {
        throw new Error(
          `Postern cannot mutate this as ${apiVersionUnder(request, version)}: add its version to the rules`,
        );
      }
      apply(result, invocation, context);
      context.applyDefaults();
    } catch (error) {
      if (untouched) overwrite(object, untouched);
      if (error instanceof Undecodable) context.deny(`${this.#title(binding)} failed: ${error.message}`, { code: 500 });
      else this.fail(context, binding, messageOf(error));
    }
  }

  #title(binding: Binding): string {
    return `MutatingAdmissionPolicy '${this.name}' with binding '${binding.name}'`;
  }
}

function pinned({ request, object, oldObject, cluster, isReinvocation }: MutateContext): Subject {
  const byPass = labelsAtStart.get(request) ?? [];
  labelsAtStart.set(request, byPass);
  const atStart = (byPass[Number(isReinvocation)] ??= {
    metadata: object.metadata && { labels: copy(object.metadata.labels) },
  });
  return { request, object: atStart, oldObject, cluster };
}

function merge(result: Value, { version }: Invocation, { object, request, schemas, isWebhook }: MutateContext): void {
  const converted = toApplyConfiguration(result);
  if (converted instanceof CelError) throw new Error(converted.message);
  const { apiVersion: _, kind: __, ...configuration } = converted;
  const schema = schemas.find(apiVersionUnder(request, version), request.kind.kind);
  // The API server cannot merge into such an object at all. A webhook can, and has no cause to refuse it.
  const repeated = !isWebhook && findRepeatedKey(schema?.root, object as JsonObject);
  if (repeated) {
    throw new Error(`no ApplyConfiguration applies while ${joinPath(repeated)} repeats an earlier item's key`);
  }
  try {
    // A cluster may know fields that the pack does not.
    applyConfiguration(schema?.root, object as JsonObject, configuration, isWebhook);
  } catch (error) {
    throw new Error(`the ApplyConfiguration does not apply: ${messageOf(error)}`);
  }
}

function patch(result: Value, _: Invocation, { object, schemas, isWebhook }: MutateContext): void {
  const operations = toJsonPatch(result);
  if (operations instanceof CelError) throw new Error(operations.message);
  const patched = applyPatch(object as JsonObject, operations);
  if (patched === undefined) return;
  if (!isObject(patched)) throw new Error("the JSON Patch leaves no object");

  const schema = isWebhook ? undefined : schemas.find(object.apiVersion, object.kind);
  if (schema && !schema.custom) {
    const { typeErrors, unknownFields } = decode(schema, patched);
    const faults = [...typeErrors.map(describeCause), ...unknownFields.map(describeUnknown)];
    if (faults.length > 0) throw new Undecodable(`the patched ${object.kind} cannot be read: ${faults.join(", ")}`);
  }
  overwrite(object, patched);
}
