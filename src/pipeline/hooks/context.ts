import { overwrite } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import type { Cluster, DenyOptions, Environment, MutateContext } from "../plugin.ts";
import type { Run } from "./run.ts";

export interface Reason extends DenyOptions {
  readonly message: string;
}

/** Where a hook's words go. */
export interface Findings {
  readonly reasons: Reason[];
  readonly warnings: string[];
  readonly annotations: [key: string, value: string][];
  readonly notes: string[];
  readonly signal: AbortSignal;
}

/** What a hook is given. Its functions are bound, since hooks destructure it. */
export class Context implements MutateContext {
  readonly object: KubeObject;
  readonly oldObject: KubeObject | undefined;
  readonly request: RequestInfo;
  readonly cluster: Cluster;
  readonly isWebhook: boolean;
  readonly isReinvocation: boolean;
  readonly kubernetesVersion: string;
  readonly schemas: Environment["schemas"];
  readonly authorize: Environment["authorize"];
  readonly now: Environment["now"];
  readonly random: Environment["random"];
  readonly #findings: Findings;
  readonly #run: Run;

  constructor(findings: Findings, run: Run, object: KubeObject, oldObject: KubeObject | undefined, cluster: Cluster) {
    this.object = object;
    this.oldObject = oldObject;
    this.request = run.request;
    this.cluster = cluster;
    this.isWebhook = run.settler.isWebhook;
    this.isReinvocation = run.isReinvocation;
    this.kubernetesVersion = run.environment.kubernetesVersion;
    this.schemas = run.environment.schemas;
    this.authorize = run.environment.authorize;
    this.now = run.environment.now;
    this.random = run.environment.random;
    this.#findings = findings;
    this.#run = run;
  }

  // Made on demand: an AbortController costs more than most hooks do.
  get signal(): AbortSignal {
    return this.#findings.signal;
  }

  readonly deny = (message: string, options?: DenyOptions): void => {
    this.#findings.reasons.push({ ...options, message: String(message) });
  };

  readonly warn = (message: string): void => {
    this.#findings.warnings.push(String(message));
  };

  readonly audit = (key: string, value: string): void => {
    this.#findings.annotations.push([String(key), String(value)]);
  };

  readonly explain = (message: string): void => {
    this.#findings.notes.push(String(message));
  };

  readonly applyDefaults = (): void => {
    const { settler } = this.#run;
    if (!settler.isWebhook) overwrite(this.object, settler.settle(this.object, this.object));
  };
}
