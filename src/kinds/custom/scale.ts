import type { FieldErrors } from "../../kube/field-errors.ts";
import type { Json } from "../../kube/json.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { replicasIn, replicasPathOf, valueAt, withReplicas } from "../autoscaling/scale.ts";
import type { Strategy } from "../strategy.ts";
import type { Fault } from "./validator.ts";

const MOST_REPLICAS = 2 ** 31 - 1;

/** The strategy for a Scale whose parent is unknown. The count is tried in an object that has nothing else. */
export function scaleAlone(kind: KindSchema, faultsOf: (object: Json) => Fault[], hasRules: boolean): Strategy {
  return {
    check(scale, errors, { old }) {
      const field = replicasPathOf(kind).join(".");
      const bare = withReplicas(
        { apiVersion: kind.apiVersion, kind: kind.kind, metadata: {} },
        kind,
        replicasIn(scale),
      );
      // A stored count stands, even if the schema has since become stricter.
      const faults = replicasIn(scale) === replicasIn(old) ? [] : faultsOf(bare as Json);
      for (const { path, report } of faults) if (path.join(".") === field) report(errors, field);
      checkReplicas(bare as Json, `.${field}`, errors);
    },
    warnings(_, write) {
      if (hasRules) write.warn(`the CRD's rules were not checked: give the ${kind.kind} itself as oldObject`);
    },
  };
}

/** What the scale subresource reads must fit an autoscaling/v1 Scale. The fault's field is `path`, with its first dot. */
export function checkReplicas(object: Json, path: string, errors: FieldErrors): void {
  const count = valueAt(object, path);
  if (count === undefined || (Number.isInteger(count) && Number(count) >= 0 && Number(count) <= MOST_REPLICAS)) return;
  errors.invalid(path, count, `expected a replica count from 0 to ${MOST_REPLICAS}`);
}

export function checkSelector(object: Json, path: string, errors: FieldErrors): void {
  const selector = valueAt(object, path);
  if (selector === undefined || typeof selector === "string") return;
  errors.invalid(path, selector, 'expected a label selector as a string, such as "app=web"');
}
