import type { Binding } from "../../../../schemas/types/core-v1.ts";
import type { ObjectHeader } from "../../../kube/objects.ts";
import { checkEnum } from "../../checks/values.ts";
import { defineUnstored } from "../../define-kind.ts";
import { wrongPod } from "./eviction.ts";

/** What a scheduler writes to put a Pod on a node. */
export const binding = defineUnstored<Binding & ObjectHeader>({
  refusal: ({ metadata }, { request }) => wrongPod(metadata, request),

  // The server answers these with 500, as if the fault were its own.
  check({ target }, errors) {
    checkEnum("target.kind", target.kind, ["Node"], errors);
    if (!target.name) errors.required("target.name", "expected the node's name");
  },
});
