import type { Awaitable } from "../../kube/awaitable.ts";
import { overwrite } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import type { Conclusion } from "../events.ts";
import type { Severity } from "../findings.ts";
import type { Cluster, MutateContext, PluginEnvironment, ReportOptions } from "../plugin.ts";
import type { Mode } from "../rollout/modes.ts";
import type { Run, Subjects } from "./run.ts";
import { errorText } from "./secrets.ts";

/** Something that a hook said. */
export interface Remark extends ReportOptions {
  readonly severity: Severity;
  readonly message: string;
  /** The pipeline worded it, and has withheld what could quote a Secret. */
  readonly isScreened?: boolean;
}

/** The call that a context belongs to, where the hook's words go. */
export interface HookCall {
  readonly signal: AbortSignal;
  readonly deadline: number;
  readonly mode: Mode;
  readonly touchedSecret: boolean;
  readonly annotations: [key: string, value: string][];
  readonly notes: string[];
  conclusion: Conclusion | undefined;
  hear(remark: Remark): void;
}

/** The request as one hook sees it. */
export interface HookView extends Subjects, Pick<PluginEnvironment, "authorize"> {
  readonly cluster: Cluster;
}

const GRAVITY: Record<Conclusion, number> = { skip: 0, pass: 1, fail: 2, error: 3 };
const FUNCTIONS = ["deny", "warn", "audit", "explain", "applyDefaults"] as const;

/** What a hook is given. Hooks destructure it, so its functions are bound, each when it is asked for. */
export class CallContext implements MutateContext {
  readonly object: KubeObject;
  readonly oldObject: KubeObject | undefined;
  readonly request: RequestInfo;
  readonly cluster: Cluster;
  readonly isWebhook: boolean;
  readonly isReinvocation: boolean;
  readonly kubernetesVersion: string;
  readonly schemas: PluginEnvironment["schemas"];
  readonly authorize: PluginEnvironment["authorize"];
  readonly now: PluginEnvironment["now"];
  readonly random: PluginEnvironment["random"];
  readonly #call: HookCall;
  readonly #run: Run;

  constructor(call: HookCall, run: Run, view: HookView) {
    this.object = view.object as KubeObject;
    this.oldObject = view.oldObject;
    this.request = view.request;
    this.cluster = view.cluster;
    this.authorize = view.authorize;
    this.isWebhook = run.settler.isWebhook;
    this.isReinvocation = run.isReinvocation;
    this.kubernetesVersion = run.environment.kubernetesVersion;
    this.schemas = run.environment.schemas;
    this.now = run.environment.now;
    this.random = run.environment.random;
    this.#call = call;
    this.#run = run;
  }

  // Made on demand: an AbortController costs more than most hooks do.
  get signal(): AbortSignal {
    return this.#call.signal;
  }

  get isAudit(): boolean {
    return this.#run.isAudit;
  }

  get gates(): PluginEnvironment["gates"] {
    return this.#run.environment.gates;
  }

  get allowedHosts(): PluginEnvironment["allowedHosts"] {
    return this.#run.environment.allowedHosts;
  }

  get standIns(): PluginEnvironment["standIns"] {
    return this.#run.environment.standIns;
  }

  get convert(): PluginEnvironment["convert"] {
    return this.#run.environment.convert;
  }

  get deadline(): number {
    return this.#call.deadline;
  }

  get isEnforced(): boolean {
    return this.#call.mode === "enforce";
  }

  get state(): MutateContext["state"] {
    return (key, create) => this.#run.state(key, create);
  }

  get deny(): MutateContext["deny"] {
    return (message, options) => this.report("error", message, options);
  }

  get warn(): MutateContext["warn"] {
    return (message) => this.report("warning", message);
  }

  get audit(): MutateContext["audit"] {
    return (key, value) => void this.#call.annotations.push([String(key), String(value)]);
  }

  get explain(): MutateContext["explain"] {
    return (message) => void this.#call.notes.push(String(message));
  }

  get applyDefaults(): MutateContext["applyDefaults"] {
    return () => {
      const { settler } = this.#run;
      if (!settler.isWebhook) overwrite(this.object, settler.settle(this.object, this.object));
    };
  }

  /** For users' code, which may replace one, or hand `{ ...context, object }` to another plugin. */
  withOwnFunctions(): this {
    for (const name of FUNCTIONS) {
      Object.defineProperty(this, name, { value: this[name], enumerable: true, writable: true, configurable: true });
    }
    return this;
  }

  report(severity: Severity, message: string, options?: ReportOptions): void {
    this.#call.hear({ ...options, severity, message: String(message) });
  }

  conclude(conclusion: Conclusion): void {
    const earlier = this.#call.conclusion;
    if (!earlier || GRAVITY[conclusion] > GRAVITY[earlier]) this.#call.conclusion = conclusion;
  }

  errorText(error: unknown): string {
    return errorText(error, this.#call.touchedSecret);
  }

  isSentEmpty(path: string): boolean {
    return this.#run.settler.isSentEmpty?.(path) ?? false;
  }

  pause(): Awaitable<void> {
    return this.#run.pause();
  }
}
