import { ApiError, hasCode } from "../../../cluster/api-error.ts";
import { ApiClient } from "../../../cluster/client.ts";
import { type Call, type Connection, parseAnswer, send } from "../../../cluster/connection.ts";
import { isPathSegment, type Resource, resourcePath, tidy } from "../../../cluster/resource.ts";
import type { Cause } from "../../../kube/field-errors.ts";
import { type KubeObject, kindNameOf } from "../../../kube/objects.ts";
import { messageOf, type Status } from "../../../kube/status.ts";
import { diff } from "../../../patch/diff.ts";
import type { Pipeline } from "../../../pipeline/pipeline.ts";
import { minorOf } from "../../../schema/pack.ts";
import type { Write } from "../../judgement.ts";
import type { Via } from "../../repository/unit.ts";
import { sentAs } from "../sending.ts";

/** What a cluster would store, or why it would not. */
export type DryRun = { readonly oldObject?: KubeObject } & (
  | { readonly object: KubeObject; readonly warnings: string[] }
  | { readonly refusal: Status }
);

const FIRST_STRICT_MINOR = 25;
const VERSION_TIMEOUT_MS = 10_000;
// Every call that could write has these.
const DRY_RUN = { dryRun: "All", fieldValidation: "Strict", fieldManager: "kubectl" };
// A server-side apply that does not fit the schema is answered with a 500.
const UNTYPED_PATCH = "failed to create typed patch object";
const UNAUTHORISED = /\bUser ".*" cannot \w+ resource/;

/**
 * Why the cluster cannot validate strictly, if it cannot. An older one would drop unknown fields in silence. Rejects
 * if the cluster cannot be reached, or does not know the user.
 */
export async function whyNotStrict(connection: Connection): Promise<string | undefined> {
  let text: string;
  try {
    text = await send(connection, { path: "/version", timeoutMs: VERSION_TIMEOUT_MS }, (response) => response.text());
  } catch (error) {
    if (!hasCode(error, 403) && !hasCode(error, 404)) throw error;
    return `the cluster's version cannot be read (${messageOf(error)})`;
  }
  try {
    const { gitVersion } = parseAnswer<{ gitVersion: string }>(text);
    const isOld = minorOf(gitVersion) < FIRST_STRICT_MINOR;
    return isOld ? `the cluster runs ${gitVersion}, and strict validation needs 1.25` : undefined;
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
  async try(resource: Resource, { object, namespace }: Write, via: Via, pipeline: Pipeline): Promise<DryRun> {
    const name = object.metadata?.name;
    const isNamed = typeof name === "string" && isPathSegment(name);
    const write = (call: Call): Promise<DryRun> => this.#write(resource, call).catch(asRefusal);
    const patch = (type: string, body: object, query = {}): Promise<DryRun> => {
      const headers = { "content-type": `application/${type}` };
      return write({ method: "PATCH", path: resourcePath(resource, namespace, name), headers, query, body });
    };
    if (via === "server-side" && isNamed) {
      const applied = verdict(await patch("apply-patch+yaml", withoutIdentity(object), { force: "true" }));
      return { ...applied, oldObject: await this.#existing(resource, namespace, name, false) };
    }

    const body = sentAs(via, object, undefined, pipeline);
    const created = await write({ method: "POST", path: resourcePath(resource, namespace), body });
    if ("object" in created || created.refusal.code === 400 || !isNamed) return verdict(created);
    const oldObject = await this.#existing(resource, namespace, name, created.refusal.code === 409);
    if (!oldObject) return verdict(created);
    const wanted = sentAs(via, withoutIdentity(object), { object: oldObject }, pipeline);
    const { uid, resourceVersion } = oldObject.metadata;
    const next = { ...wanted, metadata: { ...wanted.metadata, uid, resourceVersion } };
    return verdict({ ...(await patch("json-patch+json", diff(oldObject, next))), oldObject });
  }

  /** A user who may not read the object still deserves the reason why it cannot be created. */
  #existing(
    resource: Resource,
    namespace: string,
    name: string,
    isKnownToExist: boolean,
  ): Promise<KubeObject | undefined> {
    return this.#client.get(kindNameOf(resource), name, namespace).catch((error: unknown) => {
      if (hasCode(error, 403) && !isKnownToExist) return undefined;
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
  if (message.startsWith(UNTYPED_PATCH)) return outcome;
  if (code === 401 || code === 429 || code >= 500 || (code === 403 && UNAUTHORISED.test(message))) {
    throw new Error(`the cluster answered ${code}: ${message}`);
  }
  return outcome;
}

function warningsIn(header: string): string[] {
  return [...header.matchAll(/299 - "((?:[^"\\]|\\.)*)"/g)].map(([, text = ""]) => text.replace(/\\(.)/g, "$1"));
}
