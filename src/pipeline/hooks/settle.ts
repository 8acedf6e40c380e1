import type { Cause } from "../../kube/field-errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { describeCause } from "../../kube/status.ts";

/** Throws if the API server could not take a mutator's result. That is the mutator's failure, not the user's. */
export function checkMutation(mutated: KubeObject, before: KubeObject, typeErrors: readonly Cause[]): void {
  if (mutated.apiVersion !== before.apiVersion || mutated.kind !== before.kind) {
    throw new Error("a mutation cannot change apiVersion or kind");
  }
  if (typeErrors.length > 0) {
    throw new Error(`its change gives a field the wrong type: ${typeErrors.map(describeCause).join(", ")}`);
  }
}
