import type { Binding } from "../../../../schemas/types/core-v1.ts";
import { pathSegmentFault } from "../../../kube/names.ts";
import type { ObjectHeader } from "../../../kube/objects.ts";
import { checkEnum } from "../../checks/values.ts";
import { defineKind } from "../../define-kind.ts";

/** What a scheduler writes to put a Pod on a node. */
export const binding = defineKind<Binding & ObjectHeader>({
  name: pathSegmentFault,
  allowsBareFinalizers: true,

  check({ target }, errors) {
    checkEnum("target.kind", target.kind, ["Node"], errors);
    if (!target.name) errors.required("target.name", "expected the node's name");
  },
});
