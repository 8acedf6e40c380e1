import { loadStrategy } from "../../kinds/index.ts";
import type { Write } from "../../kinds/strategy.ts";
import { FieldErrors } from "../../kube/field-errors.ts";
import { copy } from "../../kube/json.ts";
import { isNamespaces, type KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { describeCause, invalid } from "../../kube/status.ts";
import { diff } from "../../patch/diff.ts";
import { asStored } from "../../schema/decode/stored.ts";
import { deprecationOf } from "../../schema/deprecation.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Actor } from "../findings.ts";
import { mutate, validate } from "../hooks/phases.ts";
import { type Denial, Run, type RunOptions } from "../hooks/run.ts";
import type { Pipeline } from "../pipeline.ts";
import {
  type AdmitResult,
  type Denied,
  findingsOf,
  refusedOutright,
  requestDenial,
  resultOf,
  serverDenial,
} from "../result.ts";
import type { AdmitRequest } from "./admit-request.ts";
import { raiseNegativeGrace } from "./delete-options.ts";
import { assignIdentity, dropIdentity, keepIdentity } from "./identity.ts";
import { dropRepeatedOwners } from "./owners.ts";
import { type Reading, type Received, receive } from "./receive.ts";
import { type Kind, Redecoder } from "./redecoder.ts";
import { beginScaling, type Scaling } from "./scaling.ts";

export interface WriteOptions extends RunOptions, Reading {}

const DECODING: Actor = { type: "server", name: "decoding" };
const RULES: Actor = { type: "server", name: "rules" };

/** The first step: decodes and defaults a request whose shape is known to be sound. */
export async function beginWrite(
  pipeline: Pipeline,
  given: AdmitRequest,
  options: WriteOptions,
): Promise<PendingWrite | Denied> {
  const { environment, server } = pipeline;
  const isScaling = given.subResource === "scale" && given.operation === "UPDATE";
  const scaling: Scaling | Denial = isScaling ? await beginScaling(pipeline, given, options) : { input: given };
  if ("status" in scaling) return refusedOutright(scaling, options);
  const { input } = scaling;
  const received = receive(environment.schemas, server, input, options);
  if ("status" in received) return refusedOutright(received, options);

  const { schema, object, oldObject } = received;
  const kind = schema && { schema, strategy: scaling.strategy ?? (await loadStrategy(schema, input.subResource)) };
  if (object) kind?.strategy.defaults?.(object, server);
  if (oldObject && !options.isOldStored) kind?.strategy.defaults?.(oldObject, server);
  if (kind && object && !oldObject) dropIdentity(object.metadata);
  return new PendingWrite(pipeline, received, kind, object && (input.object as object), options);
}

/**
 * A write on its way to storage. Its steps are called in order, each only while the one before gave true: `mutate`,
 * `prepare`, `check` and `validate`. A caller may skip some, or work on `object` between two.
 */
export class PendingWrite {
  readonly #pipeline: Pipeline;
  readonly #run: Run;
  readonly #kind: Kind | undefined;
  readonly #settler: Redecoder;
  readonly #sent: object | undefined;
  #hasGeneratedName = false;

  constructor(
    pipeline: Pipeline,
    received: Received,
    kind: Kind | undefined,
    sent: object | undefined,
    options: RunOptions,
  ) {
    this.#pipeline = pipeline;
    this.#settler = new Redecoder(pipeline.server, kind, sent);
    this.#run = new Run(pipeline, received, this.#settler, options);
    this.#kind = kind;
    this.#sent = sent;
    for (const { field, message } of received.strays) {
      this.#run.warnings.push(message);
      this.#run.findings?.push({ by: DECODING, severity: "warning", message, field });
    }
    const deprecation = kind && deprecationOf(kind.schema, pipeline.environment.schemas);
    if (deprecation) this.warn(deprecation);
    this.#dropRepeatedOwners();
    this.#traceChange("defaults", sent);
  }

  /** Absent on DELETE. */
  get object(): KubeObject | undefined {
    return this.#run.object;
  }

  set object(object: KubeObject | undefined) {
    this.#run.object = object;
  }

  get oldObject(): KubeObject | undefined {
    return this.#run.oldObject;
  }

  get request(): RequestInfo {
    return this.#run.request;
  }

  /** Absent on CONNECT, whose options are not decoded. */
  get schema(): KindSchema | undefined {
    return this.#kind?.schema;
  }

  get denial(): Denial | undefined {
    return this.#run.denial;
  }

  /** Runs the in-tree plugins, the policies and the plugins that mutate. */
  async mutate(): Promise<boolean> {
    await mutate(this.#run, this.#pipeline.admit.mutate);
    return !this.denial;
  }

  /** Sets what is the server's to set: the uid, a generated name, the status and the generation. */
  prepare(): boolean {
    const run = this.#run;
    const { object, oldObject, request } = run;
    if (!this.#kind || !object) return true;
    const { metadata } = object;
    if (!this.#kind.schema.namespaced) delete metadata.namespace;
    else if ((metadata.namespace ??= request.namespace) !== request.namespace) {
      const move = `from the namespace "${request.namespace}" to "${metadata.namespace}"`;
      return this.refuse(requestDenial(400, `a mutation moved the object ${move}`));
    }

    if (this.#kind.strategy.isUnstored) return true;

    const before = run.tracesAll ? copy(object) : undefined;
    this.#dropRepeatedOwners();
    if (!oldObject) this.#hasGeneratedName = assignIdentity(metadata, this.#pipeline.server);
    else keepIdentity(metadata, oldObject.metadata);
    this.#kind.strategy.prepare?.(object, this.#forStrategy(this.#kind));
    this.#traceChange("preparation", before);

    const name = metadata.name ?? "";
    if (!oldObject && name !== request.name) {
      run.request = { ...request, name, namespace: isNamespaces(request.resource) ? name : request.namespace };
    }
    return true;
  }

  /** Applies the kind's rules, or the schema and rules of its CRD. */
  check(): boolean {
    const run = this.#run;
    const { object, oldObject } = run;
    if (!this.#kind) return true;
    const { schema, strategy } = this.#kind;
    const write = this.#forStrategy(this.#kind);
    if (!object) raiseNegativeGrace(run.request.options);
    const refusal = object
      ? strategy.refusal?.(object, write)
      : oldObject && strategy.checkDeletion?.(oldObject, write);
    if (refusal) return this.refuse(serverDenial(RULES.name, refusal));
    if (!object) return true;

    const warned = run.warnings.length;
    const { isSentEmpty } = this.#settler;
    const { takes } = strategy;
    const errors = new FieldErrors(takes ? (path) => takes.test(path) && isSentEmpty(path) : isSentEmpty);
    strategy.check(object, errors, write);

    const { causes } = errors;
    if (causes.length === 0) strategy.warnings?.(object, write);
    else this.refuse(serverDenial(RULES.name, invalid(schema, object.metadata.name ?? "", causes)));
    if (run.trace) {
      const outcome = run.denial ? "denied" : "passed";
      run.traceStep({ phase: "validate", actor: RULES, outcome, faults: causes, warnings: run.warnings.slice(warned) });
    }
    return !run.denial;
  }

  /** Runs the in-tree plugins, the policies and the plugins that validate. */
  async validate(): Promise<boolean> {
    await validate(this.#run, this.#pipeline.admit.validate);
    return !this.denial;
  }

  /** The denial, or the object as it would be stored. */
  result(): AdmitResult {
    const run = this.#run;
    if (this.#kind && run.object && !run.denial) run.object = asStored(this.#kind.schema, run.object);
    return resultOf(run, this.#sent);
  }

  /** Adds a warning of the server's own. */
  warn(message: string, field?: string): void {
    this.#run.warnings.push(describeCause({ field, message }));
    this.#run.findings?.push({ by: RULES, severity: "warning", message, ...(field && { field }) });
  }

  /** Ends the write with a denial of the server's own. */
  refuse(denial: Denial): false {
    this.#run.denial = denial;
    for (const finding of this.#run.findings ? findingsOf(denial) : []) this.#run.findings?.push(finding);
    return false;
  }

  // The server does this both before and after mutation.
  #dropRepeatedOwners(): void {
    const isRepeated = this.#kind && this.object && dropRepeatedOwners(this.object.metadata);
    if (isRepeated) this.warn("repeated entries were dropped", "metadata.ownerReferences");
  }

  #forStrategy({ schema }: Kind): Write<KubeObject> {
    return {
      old: this.oldObject,
      schema: schema.root,
      server: this.#pipeline.server,
      request: this.request,
      sent: this.#sent,
      isRewritten: this.#settler.isRewritten,
      hasGeneratedName: this.#hasGeneratedName,
      warn: (message, field) => this.warn(message, field),
    };
  }

  #traceChange(name: string, before: object | undefined): void {
    const run = this.#run;
    if (!run.tracesAll || !before) return;
    const patch = diff(before, run.object);
    const outcome = patch.length > 0 ? "mutated" : "passed";
    run.traceStep({ phase: "mutate", actor: { type: "server", name }, outcome, patch });
  }
}
