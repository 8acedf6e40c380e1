// An error quotes whatever it stumbled on, cut, decoded or escaped, so no search for a Secret's values would find it.
// Postern keeps track of who has had a Secret in hand instead, and withholds their errors whole.
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { messageOf } from "../../kube/status.ts";
import { LAST_APPLIED } from "../../patch/last-applied.ts";
import type { Plugin } from "../plugin.ts";

export const WITHHELD = "withheld, as it may quote a Secret";

/** A failure in Postern's own words, which quote nothing from an object. It is never withheld. */
export class PlainFailure extends Error {}

// A plugin may keep what it has read, and quote it in a later request.
const secretReaders = new WeakSet<Plugin>();

export function noteSecretReader(plugin: Plugin): void {
  secretReaders.add(plugin);
}

export function hasReadSecrets(plugin: Plugin): boolean {
  return secretReaders.has(plugin);
}

/** Calls `onRead` whenever the contents of this copy are read. Most plugins that get a Secret look only at its labels. */
export function watchContents(secret: KubeObject | undefined, onRead: () => void): void {
  for (const key of ["data", "stringData", "spec"]) watch(secret as JsonObject | undefined, key, onRead);
  watch(secret?.metadata?.annotations, LAST_APPLIED, onRead);
}

function watch(holder: Json | undefined, key: string, onRead: () => void): void {
  if (!isObject(holder) || holder[key] === undefined) return;
  const value = holder[key];
  Object.defineProperty(holder, key, {
    get() {
      onRead();
      return value;
    },
    set(changed) {
      Object.defineProperty(this, key, { value: changed, writable: true });
    },
  });
}

/** In each spelling that a lookup takes, which includes the resource's name. */
export function namesSecrets(kind: string): boolean {
  return /^\/?(?:v1|\*)\/(?:Secret|secrets)$/.test(kind);
}

export function carriesSecret({ kind: { group, kind } }: RequestInfo): boolean {
  return (group === "" && kind === "Secret") || (group === "authentication.k8s.io" && kind === "TokenReview");
}

export function errorText(error: unknown, touchedSecret: boolean): string {
  return touchedSecret && !(error instanceof PlainFailure) ? `the error is ${WITHHELD}` : messageOf(error);
}
