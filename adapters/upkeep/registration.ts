import { unlessMissing } from "../../src/cluster/api-error.ts";
import { type Connection, sendJson } from "../../src/cluster/connection.ts";
import { certificatesIn } from "./issue.ts";
import { type Configuration, hasRules, merged, type Wanted } from "./merge.ts";

const MANAGER = "postern";

/** One webhook configuration in the cluster. It is updated but never created, so that deleting it switches Postern off. */
export class Registration {
  readonly kind: string;
  /** Whether it had rules when it could last be read. `undefined` if it never could. */
  hasRules: boolean | undefined;
  readonly #connection: Connection;
  readonly #path: string;
  #found: Configuration | undefined;
  #unreadable = true;
  // The server adds defaults, so comparing with what it holds would always find a difference.
  #lastWrite = "";

  constructor(connection: Connection, kind: string, name: string) {
    this.kind = kind;
    this.#connection = connection;
    this.#path = `/apis/admissionregistration.k8s.io/v1/${kind.toLowerCase()}s/${encodeURIComponent(name)}`;
  }

  /** Resolves to whether it exists. */
  async read(): Promise<boolean> {
    this.#found = undefined;
    this.#unreadable = true;
    this.#found = await unlessMissing(sendJson<Configuration>(this.#connection, { path: this.#path }));
    this.#unreadable = false;
    this.hasRules = hasRules(this.#found);
    return this.#found !== undefined;
  }

  get trusted(): string[] {
    return (this.#found?.webhooks ?? []).flatMap(({ clientConfig }) =>
      certificatesIn(atob(clientConfig.caBundle ?? "")),
    );
  }

  /** Whether, when last read, it had no webhook with another caBundle. */
  trusts(cas: readonly string[]): boolean {
    const webhooks = this.#found?.webhooks ?? [];
    return !this.#unreadable && webhooks.every(({ clientConfig }) => clientConfig.caBundle === btoa(cas.join("")));
  }

  /** Whether the API server would take this, asked in a dry run. Rejects with its refusal. */
  async accepts(wanted: Wanted): Promise<boolean> {
    if (this.#found) await this.#put(merged(this.#found, wanted), "All");
    return this.#found !== undefined;
  }

  /** Brings what was last read into step, and resolves to whether that changed it. A 409 means: read again. */
  async update(wanted: Wanted): Promise<boolean> {
    const found = this.#found;
    const describe = (from: Configuration): string => JSON.stringify([from.metadata?.resourceVersion, wanted]);
    if (!found || describe(found) === this.#lastWrite) return false;
    const written = await this.#put(merged(found, wanted));
    this.hasRules = hasRules(written);
    this.#lastWrite = describe(await this.#disown(written));
    return written.metadata?.resourceVersion !== found.metadata?.resourceVersion;
  }

  /** Helm 4 and other server-side appliers stop at a field that someone else owns, and writing one takes it over. */
  async #disown(written: Configuration): Promise<Configuration> {
    const { metadata: { managedFields: all = [] } = {} } = written;
    const managedFields = all.filter(({ manager }) => manager !== MANAGER);
    // The server takes an empty list to mean no change.
    if (managedFields.length === all.length || managedFields.length === 0) return written;
    return this.#put({ ...written, metadata: { ...written.metadata, managedFields } });
  }

  #put(body: Configuration, dryRun?: "All"): Promise<Configuration> {
    const query = { fieldManager: MANAGER, dryRun };
    return sendJson<Configuration>(this.#connection, { method: "PUT", path: this.#path, query, body });
  }
}
