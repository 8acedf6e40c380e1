import type { ObjectMeta } from "../../../../schemas/types/meta-v1.ts";
import type { Eviction } from "../../../../schemas/types/policy-v1.ts";
import type { ObjectHeader } from "../../../kube/objects.ts";
import type { RequestInfo } from "../../../kube/request.ts";
import { failure, type Status } from "../../../kube/status.ts";
import { checkDeleteOptions, UNSAFE } from "../../checks/delete-options.ts";
import { defineUnstored } from "../../define-kind.ts";

/** A deletion that respects disruption budgets. */
export const eviction = defineUnstored<Eviction & ObjectHeader>({
  refusal: ({ metadata }, { request }) => wrongPod(metadata, request),

  check({ deleteOptions = {} }, errors) {
    if (deleteOptions[UNSAFE]) errors.invalid(`deleteOptions.${UNSAFE}`, true, "an eviction cannot use it");
    // The server reports these as the deletion's, with no path before them.
    else checkDeleteOptions(deleteOptions, errors);
  },
});

export function wrongPod({ name }: ObjectMeta, request: RequestInfo): Status | undefined {
  return name && name === request.name ? undefined : failure(400, "metadata.name: expected the name of the Pod");
}
