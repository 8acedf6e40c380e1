import type { Authorizer, ClusterReader, Scope } from "../cluster/reader.ts";
import type { Awaitable } from "../kube/awaitable.ts";
import type { DeepReadonly, Json, JsonObject } from "../kube/json.ts";
import type { KindName, KubeObject, ObjectOf } from "../kube/objects.ts";
import type { Operation, RequestInfo } from "../kube/request.ts";
import type { Selector } from "../kube/selector.ts";
import type { Status } from "../kube/status.ts";
import type { Gates } from "../release/gates.ts";
import type { Schemas } from "../schema/schemas.ts";
import type { Conclusion } from "./events.ts";
import type { RuleSource, Severity } from "./findings.ts";
import type { Traits } from "./traits.ts";

/** A rule as webhook registrations and admission policies write it. */
export interface ResourceRule {
  readonly apiGroups: readonly string[];
  readonly apiVersions: readonly string[];
  readonly resources: readonly string[];
  readonly operations: readonly (Operation | "*")[];
  readonly scope?: "Cluster" | "Namespaced" | "*";
}

/**
 * The requests that a plugin gets. Without `operations` these are CREATE and UPDATE, except that Pods are mutated on
 * CREATE only and an update that only removes finalizers passes.
 */
export interface Match<Kind extends string = KindName, Op extends Operation = Operation> {
  /** Kinds as `apiVersion/Kind`; the version may be `*`. Absent means every kind. */
  readonly kinds?: readonly Kind[];
  readonly operations?: readonly Op[];
  /** "" is the resource itself and `*` is any. Absent means "", and for Pod validators `ephemeralcontainers` too. */
  readonly subResources?: readonly string[];
  /** Instead of the three above: match by resource, exactly as the API server does. */
  readonly rules?: readonly ResourceRule[];
  /** `Equivalent` lets `rules` match a resource under any version. The object is not converted. */
  readonly matchPolicy?: "Exact" | "Equivalent";
  readonly namespaceSelector?: Selector;
  readonly objectSelector?: Selector;
}

/** A part of `match` outside which the hooks do nothing. An API server is told to send only these. */
export interface Reach {
  readonly rules?: readonly ResourceRule[];
  /** All must match. */
  readonly namespaceSelectors?: readonly Selector[];
  readonly objectSelector?: Selector;
  /** For this part, instead of the plugin's. */
  readonly failurePolicy?: "Fail" | "Ignore";
}

/** Looks up other objects. `await` the answers, which are promises when the cluster has to be asked. */
export interface Cluster {
  /** `namespace` defaults to the request's, and is ignored for a cluster-scoped kind. */
  get<Kind extends KindName>(
    kind: Kind,
    name: string,
    namespace?: string,
    options?: LookupOptions,
  ): Awaitable<DeepReadonly<ObjectOf<Kind>> | undefined>;
  /** Sorted by namespace and name. `namespace` defaults to the request's; "" lists every namespace. */
  list<Kind extends KindName>(
    kind: Kind,
    namespace?: string,
    selector?: Selector,
  ): Awaitable<readonly DeepReadonly<ObjectOf<Kind>>[]>;
}

export interface LookupOptions {
  /** A promise that no part of this Secret will get into a message, an error or the object. Nothing is withheld for it. */
  readonly isNeverQuoted?: boolean;
}

export interface DenyOptions {
  /** The HTTP code of the refusal: 403 unless given. */
  readonly code?: number;
  /** The path of the field at fault, such as `spec.containers[0].image`. */
  readonly field?: string;
  /** The cause's reason, beside a `field`: `FieldValueInvalid` for code 422, else `FieldValueForbidden`. */
  readonly reason?: string;
}

export interface ReportOptions extends DenyOptions {
  /** What a Status or a warning says before the message. Reports name the rule by themselves, and leave it out. */
  readonly preamble?: string;
  readonly source?: RuleSource;
  /** The whole answer, where another has worded it, as a registered webhook does. */
  readonly status?: Status;
}

export interface HookContext<Subject, Old = DeepReadonly<NonNullable<Subject>>> {
  /** Absent on DELETE. `mutate` edits it in place. */
  readonly object: Subject;
  /** Present on UPDATE and DELETE. */
  readonly oldObject: Old | undefined;
  readonly request: RequestInfo;
  /** Aborts when the hook's time is up. */
  readonly signal: AbortSignal;
  readonly cluster: Cluster;
  /** Refuses the request. It returns, so that a hook can give all of its reasons. */
  deny(message: string, options?: DenyOptions): void;
  warn(message: string): void;
  /** Adds an annotation to the API server's audit event. */
  audit(key: string, value: string): void;
  /** Adds a line to the trace, which `postern check --explain` shows. */
  explain(message: string): void;
  /** A value that lasts for the request, through both phases and both passes. `create` runs once for each `key`. */
  state<T>(key: object, create: () => T): T;
}

/** What a policy engine needs of a hook's context. Call these on the context: they are not bound. */
interface EngineTools {
  /** When the hook's time is up, on the clock of `performance.now()`. */
  readonly deadline: number;
  /** `postern audit` asks, about an object that a cluster already holds. */
  readonly isAudit: boolean;
  /** False in `warn` and `audit` mode, where what `mutate` changed has not been kept. */
  readonly isEnforced: boolean;
  /** The general form of `deny` and `warn`. */
  report(this: EngineTools, severity: Severity, message: string, options?: ReportOptions): void;
  /** Of several conclusions, as for several bindings, the gravest stands. */
  conclude(this: EngineTools, conclusion: Conclusion): void;
  /** What may be said of an error. Once the hook has touched a Secret that is nothing, as errors quote their input. */
  errorText(this: EngineTools, error: unknown): string;
  /** Whether the request had an empty list or map at this path, which `object` leaves out. */
  isSentEmpty(this: EngineTools, path: string): boolean;
  /** Gives other requests a turn, if this one has computed for long. */
  pause(this: EngineTools): Awaitable<void>;
}

interface Mutating {
  /** An API server is calling. It decodes and defaults the result itself, and may know fields that the pack does not. */
  readonly isWebhook: boolean;
  /** This is the hook's second run for the request. */
  readonly isReinvocation: boolean;
  /** Gives `object` the API server's defaults now, not only after the hook. Does nothing in a webhook. */
  applyDefaults(): void;
}

/** In a test, these answer what a policy would ask of the outside, and nothing is called. */
export interface StandIns {
  readonly responses?: readonly {
    readonly method?: string;
    readonly url: string;
    readonly status: number;
    readonly body: Json;
  }[];
  /** Each has the image's name as `image`. */
  readonly images?: readonly JsonObject[];
  readonly globalContext?: { readonly [name: string]: Json };
}

/** The admission that runs a plugin. Every hook gets it, so that one plugin can serve many clusters. */
export interface PluginEnvironment {
  /** Such as `1.34`. */
  readonly kubernetesVersion: string;
  /** The schemas of the built-in kinds and of the loaded CRDs. */
  readonly schemas: Schemas;
  readonly gates: Gates;
  /** The hosts that a policy may call, as globs. */
  readonly allowedHosts: readonly string[];
  readonly standIns: StandIns | undefined;
  /** Present when there is a cluster to ask, or the user supplied a function. */
  readonly authorize: Authorizer | undefined;
  /** Present in an API server, which can call a CRD's conversion webhook. */
  readonly convert?: ClusterReader["convert"];
  now(): Date;
  /** From 0 up to, but without, 1. */
  random(): number;
}

type Surroundings = PluginEnvironment & EngineTools;

type Subject<T, Op extends Operation> = "DELETE" extends Op ? T | undefined : T;

export interface Plugin<
  Kind extends string = string,
  Op extends Operation = Operation,
  Environment = PluginEnvironment,
  Tools = EngineTools,
> {
  /** Names the plugin in denials, logs, metrics, modes and exemptions. */
  readonly name: string;
  readonly match?: Match<Kind, Op>;
  /** Where the hooks act, if `match` cannot say it: as under either of two labels. They must test it themselves. */
  readonly reach?: readonly Reach[];
  /** The kinds that the hooks look up, or parts of them. They drive watches, readiness and RBAC. */
  readonly reads?: readonly (KindName | Scope)[];
  /** What a hook that throws or overruns does to the request. `Fail` unless given. */
  readonly failurePolicy?: "Fail" | "Ignore";
  /**
   * Whether `mutate` runs a second time: `Never` (the default), `IfNeeded` when a later mutator changed the object,
   * or `AfterAnyChange` when any policy or plugin did, this one included.
   */
  readonly reinvocationPolicy?: "Never" | "IfNeeded" | "AfterAnyChange";
  /** It decides on the labels of the request's Namespace, as a `namespaceSelector` does, so it must be able to know them. */
  readonly needsNamespace?: boolean;
  /** For engines and the API server's own plugins. */
  readonly traits?: Traits;
  /** Runs once for each admission that loads the plugin, before any request. A throw stops the load. */
  setup?(environment: Environment): Awaitable<void>;
  mutate?(context: HookContext<ObjectOf<Kind>> & Mutating & Environment & Tools): Awaitable<unknown>;
  validate?(context: HookContext<Subject<DeepReadonly<ObjectOf<Kind>>, Op>> & Environment & Tools): Awaitable<unknown>;
}

/** Types a plugin's hooks from its `match`. */
export function definePlugin<const Kind extends KindName = string, const Op extends Operation = "CREATE" | "UPDATE">(
  plugin: Plugin<Kind, Op>,
): Plugin {
  return plugin as unknown as Plugin;
}

export type MutateContext<T = KubeObject> = HookContext<T> & Mutating & Surroundings;
export type ValidateContext<T = KubeObject> = HookContext<DeepReadonly<T>> & Surroundings;
