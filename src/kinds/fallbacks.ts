import { copy } from "../kube/json.ts";
import { pathSegmentFault } from "../kube/names.ts";
import { defineKind } from "./define-kind.ts";

/** A kind without rules of its own is held only to what every object's metadata must satisfy. */
export const metadataOnly = defineKind({ name: pathSegmentFault, allowsBareFinalizers: true });

export const statusOnly = defineKind({
  name: pathSegmentFault,
  allowsBareFinalizers: true,
  prepare(object, { old }) {
    if (old?.spec) object.spec = copy(old.spec);
  },
});
