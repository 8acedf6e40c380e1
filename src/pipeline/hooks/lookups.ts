import { bareNamespace } from "../../cluster/fixed.ts";
import type { Authorizer, ReadOptions } from "../../cluster/reader.ts";
import { type Awaitable, after, isPromise } from "../../kube/awaitable.ts";
import { checkKindName, type KubeObject } from "../../kube/objects.ts";
import { compileSelector, type Selector } from "../../kube/selector.ts";
import { type Actor, ASSUMED_NAMESPACE } from "../findings.ts";
import type { Cluster, LookupOptions, Plugin } from "../plugin.ts";
import type { Run } from "./run.ts";
import { namesSecrets, noteSecretReader } from "./secrets.ts";

/** The lookups of one call of a hook. */
export class Lookups implements Cluster {
  /** How many were made. */
  count = 0;
  /** How many of the watched ones have not been answered. */
  pending = 0;
  /** The name of a Namespace that was not found, and was taken to exist. */
  #assumedNamespace: string | undefined;

  readonly #run: Run;
  readonly #plugin: Plugin;
  readonly #options: ReadOptions | undefined;

  constructor(run: Run, plugin: Plugin, options: ReadOptions | undefined) {
    this.#run = run;
    this.#plugin = plugin;
    this.#options = options;
  }

  get(kind: string, name: string, namespace: string = this.#run.request.namespace, options?: LookupOptions): never {
    this.#note(kind, options);
    const found = this.#run.reader.get(kind, name, namespace, this.#options);
    if (kind !== "v1/Namespace" || !this.#run.assumesNamespaces) return found as never;
    return after(found, (listed) => listed ?? this.#assume(name)) as never;
  }

  list(kind: string, namespace: string = this.#run.request.namespace, selector?: Selector): never {
    this.#note(kind);
    if (!selector) return this.#run.reader.list(kind, namespace, this.#options) as never;
    const selects = compileSelector(selector);
    const listed = this.#run.reader.list(kind, namespace, { ...this.#options, selector });
    return after(listed, (objects) => objects.filter(({ metadata }) => selects(metadata.labels))) as never;
  }

  /** For users' code: the same lookups, counted in `pending` until they are answered. */
  watched(): Cluster {
    return {
      get: (...args) => this.#watch(this.get(...args)),
      list: (...args) => this.#watch(this.list(...args)),
    };
  }

  watchedAuthorizer(authorize: Authorizer): Authorizer {
    return (review) => {
      this.count++;
      return this.#watch(authorize(review));
    };
  }

  /** Leaves a note if a Namespace was taken to exist. */
  noteAssumption(by: Actor): void {
    if (this.#assumedNamespace === undefined) return;
    const message = `the Namespace "${this.#assumedNamespace}" is not known, so it was taken to have no labels but its name`;
    this.#run.findings?.push({ by, severity: "note", reason: ASSUMED_NAMESPACE, message });
  }

  #watch<T>(answer: Awaitable<T>): Awaitable<T> {
    if (!isPromise(answer)) return answer;
    this.pending++;
    return answer.finally(() => this.pending--);
  }

  #note(kind: string, options?: LookupOptions): void {
    // A malformed kind would find nothing, which looks like an answer.
    if (!kind.includes("/")) checkKindName(kind);
    if (namesSecrets(kind) && !options?.isNeverQuoted) noteSecretReader(this.#plugin);
    this.count++;
  }

  #assume(name: string): KubeObject {
    this.#assumedNamespace = name;
    return bareNamespace(name);
  }
}
