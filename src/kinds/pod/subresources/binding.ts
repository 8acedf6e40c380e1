import type { Binding } from "../../../../schemas/types/core-v1.ts";
import type { ObjectHeader } from "../../../kube/objects.ts";
import { failure, type Status } from "../../../kube/status.ts";
import { defineUnstored } from "../../define-kind.ts";
import { wrongPod } from "./eviction.ts";

/** What a scheduler writes to put a Pod on a node. */
export const binding = defineUnstored<Binding & ObjectHeader>({
  refusal: ({ metadata, target }, { request }) => wrongPod(metadata, request) ?? badTarget(target),
});

// The server answers these with 500 and no reason, as if the fault were its own.
function badTarget({ kind = "Node", name }: Binding["target"]): Status | undefined {
  if (kind !== "Node") return failure(500, "target.kind: expected Node", undefined, "");
  return name ? undefined : failure(500, "target.name: expected the node's name", undefined, "");
}
