import type { Binding } from "../../../../schemas/types/core-v1.ts";
import type { ObjectHeader } from "../../../kube/objects.ts";
import { failure } from "../../../kube/status.ts";
import { defineUnstored } from "../../define-kind.ts";
import { wrongPod } from "./eviction.ts";

/** What a scheduler writes to put a Pod on a node. */
export const binding = defineUnstored<Binding & ObjectHeader>({
  refusal({ metadata, target: { kind = "Node", name } }, { request }) {
    const isSound = kind === "Node" && name;
    // The server does not say that this is the client's fault.
    return wrongPod(metadata, request) ?? (isSound ? undefined : failure(500, "target: expected the name of a Node"));
  },
});
