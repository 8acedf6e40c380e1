import type { MutatingWebhook } from "../../schemas/types/admissionregistration-v1.ts";
import { unlessMissing } from "../../src/cluster/api-error.ts";
import { type Connection, sendJson } from "../../src/cluster/connection.ts";
import { certificatesIn } from "./issue.ts";

/** A MutatingWebhookConfiguration or a ValidatingWebhookConfiguration. */
export interface Configuration {
  readonly kind?: string;
  readonly metadata?: { readonly resourceVersion?: string };
  readonly webhooks?: readonly MutatingWebhook[];
}

export interface Wanted {
  /** Absent leaves all but the caBundle as it is. */
  readonly webhooks?: readonly MutatingWebhook[];
  /** Absent leaves the caBundle to whoever set it, such as cert-manager. */
  readonly trusted?: readonly string[];
}

/** One webhook configuration in the cluster. It is updated but never created, so that deleting it switches Postern off. */
export class Registration {
  readonly kind: string;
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

  /** Brings what was last read into step, and resolves to whether that changed it. A 409 means: read again. */
  async update(wanted: Wanted): Promise<boolean> {
    const found = this.#found;
    const describe = (from: Configuration): string => JSON.stringify([from.metadata?.resourceVersion, wanted]);
    if (!found || describe(found) === this.#lastWrite) return false;
    const body = { ...found, webhooks: merge(found.webhooks ?? [], wanted) };
    const written = await sendJson<Configuration>(this.#connection, { method: "PUT", path: this.#path, body });
    this.#lastWrite = describe(written);
    return written.metadata?.resourceVersion !== found.metadata?.resourceVersion;
  }
}

function merge(present: readonly MutatingWebhook[], { webhooks = present, trusted }: Wanted): MutatingWebhook[] {
  const named = (list: readonly MutatingWebhook[], name: string) => list.find((webhook) => webhook.name === name);
  // Without rules a webhook is never called, but it keeps its caBundle for the day that it is needed again.
  const idle = present.filter(({ name }) => !named(webhooks, name)).map((webhook) => ({ ...webhook, rules: [] }));
  return [...webhooks, ...idle].map((webhook) => {
    const held = (named(present, webhook.name) ?? present[0])?.clientConfig.caBundle;
    const caBundle = trusted ? btoa(trusted.join("")) : (webhook.clientConfig.caBundle ?? held);
    return { ...webhook, clientConfig: { ...webhook.clientConfig, caBundle } };
  });
}
