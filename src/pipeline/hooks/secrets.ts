// An error quotes whatever it stumbled on, cut, decoded or escaped, so no search for a Secret's values would find it.
// Postern keeps track of who has had a Secret in hand instead, and withholds their errors whole.
import type { RequestInfo } from "../../kube/request.ts";
import { messageOf } from "../../kube/status.ts";

export const WITHHELD = "withheld, as it may quote a Secret";

/** A failure in Postern's own words, which quote nothing from an object. It is never withheld. */
export class PlainFailure extends Error {}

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
