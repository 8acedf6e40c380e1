import type { GroupVersionResource } from "../../kube/objects.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Denial } from "../hooks/run.ts";
import { destinationOf, kindSentTo } from "../match/subresources.ts";
import { requestDenial } from "../result.ts";
import type { AdmitRequest } from "./admit-request.ts";

/** The resource that a request is made to, if the API server has such a route for this kind. */
export function resourceOf(schema: KindSchema, input: AdmitRequest): GroupVersionResource | Denial {
  const { group, version, kind, resource, isSubResource } = schema;
  const { subResource } = input;
  const own = input.resource ?? { group, version, resource };
  if (!subResource && !isSubResource) return own;

  const destination = destinationOf(schema);
  if (subResource && !destination && !isSubResource) return subResourceFault(schema, subResource, input) ?? own;
  const parent = subResource && (input.resource ?? destination?.parent);
  const name = destination?.subResource ?? resource;
  return parent || requestDenial(400, `the ${kind} goes to the subresource "${name}": give resource and subResource`);
}

/** A subresource has fewer rules than its kind, so a slip here would let anything through. */
function subResourceFault(
  { kind, resource, subResources }: KindSchema,
  subResource: string,
  { operation = "CREATE" }: AdmitRequest,
): Denial | undefined {
  if (!subResources.includes(subResource)) {
    const known = subResources.length > 0 ? `expected ${subResources.join(", ")}` : "it has none";
    return requestDenial(404, `${kind} has no subresource "${subResource}": ${known}`);
  }
  const own = kindSentTo(resource, subResource);
  if (own) return requestDenial(400, `the subresource "${subResource}" takes the kind ${own.kind}, not ${kind}`);
  if (operation !== "UPDATE") {
    return requestDenial(405, `the subresource "${subResource}" takes UPDATE, not ${operation}`);
  }
  return undefined;
}
