import { ApiError, hasCode } from "../../cluster/api-error.ts";
import { ApiClient } from "../../cluster/client.ts";
import { type Call, type Connection, parseAnswer, send, sendJson } from "../../cluster/connection.ts";
import { isPathSegment, type Resource, resourcePath, tidy } from "../../cluster/resource.ts";
import type { Cause } from "../../kube/field-errors.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { messageOf, type Status } from "../../kube/status.ts";
import { diff } from "../../patch/diff.ts";
import { minorOf } from "../../schema/pack.ts";
import type { Schemas } from "../../schema/schemas.ts";
import { applyTo } from "./apply.ts";

/** What a cluster would store, or why it would not. */
export type DryRun = { readonly oldObject?: KubeObject } & (
  | { readonly object: KubeObject; readonly warnings: string[] }
  | { readonly refusal: Status }
);

const FIRST_STRICT_MINOR = 25;
const VERSION_TIMEOUT_MS = 10_000;
// Every call that could write has these.
const DRY_RUN = { dryRun: "All", fieldValidation: "Strict", fieldManager: "postern" };
const UNAUTHORISED = /\bUser ".*" cannot \w+ resource/;

/** Why the cluster cannot validate strictly, if it cannot. An older one would drop unknown fields in silence. */
export async function whyNotStrict(connection: Connection): Promise<string | undefined> {
  try {
    const { gitVersion } = await sendJson<{ gitVersion: string }>(connection, {
      path: "/version",
      timeoutMs: VERSION_TIMEOUT_MS,
    });
    return minorOf(gitVersion) < FIRST_STRICT_MINOR
      ? `the cluster runs ${gitVersion}, and strict validation needs 1.25`
      : undefined;
  } catch (error) {
    return `the cluster's version cannot be read (${messageOf(error)})`;
  }
}

/** Asks a cluster about writes, without making them. */
export class DryRunner {
  readonly #client: ApiClient;
  readonly #headers: Call["headers"];

  constructor(connection: Connection, impersonated: string | undefined) {
    this.#client = new ApiClient(connection);
    this.#headers = impersonated ? { "impersonate-user": impersonated } : {};
  }

  /** `undefined` if the cluster does not serve the kind. */
  resourceOf(object: KubeObject): Promise<Resource | undefined> {
    return this.#client.resource(kindNameOf(object));
  }

  /** Creates the object or, if it exists, applies it. Rejects if the cluster gives no verdict on it. */
  async try(resource: Resource, namespace: string, body: KubeObject, schemas: Schemas): Promise<DryRun> {
    const created = await this.#write(resource, {
      method: "POST",
      path: resourcePath(resource, namespace),
      body,
    }).catch(asRefusal);
    const name = body.metadata?.name;
    const isFinal =
      "object" in created || created.refusal.code === 400 || typeof name !== "string" || !isPathSegment(name);
    const oldObject = isFinal ? undefined : await this.#existing(resource, namespace, name, created.refusal);
    if (!oldObject) return verdict(created);
    const applied = await this.#write(resource, {
      method: "PATCH",
      path: resourcePath(resource, namespace, name),
      headers: { "content-type": "application/json-patch+json" },
      body: diff(oldObject, applyTo(oldObject, withoutIdentity(body), schemas)),
    }).catch(asRefusal);
    return verdict({ ...applied, oldObject });
  }

  /** A user who may not read the object still deserves the reason why it cannot be created. */
  #existing(resource: Resource, namespace: string, name: string, refusal: Status): Promise<KubeObject | undefined> {
    return this.#client.get(kindNameOf(resource), name, namespace).catch((error: unknown) => {
      if (hasCode(error, 403) && refusal.code !== 409) return undefined;
      throw error;
    });
  }

  #write(resource: Resource, call: Call): Promise<DryRun> {
    const dryRun = { ...call, query: { ...call.query, ...DRY_RUN }, headers: { ...call.headers, ...this.#headers } };
    return send(this.#client.connection, dryRun, async (response) => ({
      object: tidy(resource, parseAnswer<KubeObject>(await response.text())),
      warnings: warningsIn(response.headers.get("warning") ?? ""),
    }));
  }
}

/** An export may be of an earlier object of the same name, or of another cluster's. */
function withoutIdentity(object: KubeObject): KubeObject {
  const { uid, creationTimestamp, generation, managedFields, ...metadata } = object.metadata;
  return { ...object, metadata };
}

/** The faults in a refusal. A strict decoding error has its fields only in its message. */
export function faultsOf({ message, details }: Status): Cause[] {
  const unknown = [...message.matchAll(/unknown field "([^"]*)"/g)].map(([text, field]) => ({ field, message: text }));
  if (unknown.length > 0) return unknown;
  const causes = details?.causes?.filter((cause) => cause.message) ?? [];
  return causes.length > 0 && causes.every((cause) => cause.field) ? causes : [{ message }];
}

function asRefusal(error: unknown): DryRun {
  if (error instanceof ApiError) return { refusal: error.status };
  throw error;
}

/** A lack of permission, or an outage, says nothing about the object. */
function verdict(outcome: DryRun): DryRun {
  if ("object" in outcome) return outcome;
  const { code, message } = outcome.refusal;
  if (code === 401 || code === 429 || code >= 500 || (code === 403 && UNAUTHORISED.test(message))) {
    throw new Error(`the cluster answered ${code}: ${message}`);
  }
  return outcome;
}

function warningsIn(header: string): string[] {
  return [...header.matchAll(/299 - "((?:[^"\\]|\\.)*)"/g)].map(([, text = ""]) => text.replace(/\\(.)/g, "$1"));
}
