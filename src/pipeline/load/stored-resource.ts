import type { Server } from "../../kinds/strategy.ts";
import { defaultsOf } from "../../kinds/table.ts";
import { copy, deepFreeze, equal, type JsonObject, MAX_DEPTH, nestsTooDeep } from "../../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../kube/objects.ts";
import { type Notice, noticeAbout, ResourceError } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import { decode } from "../../schema/decode/decode.ts";
import type { Schemas } from "../../schema/schemas.ts";
import { describeUnknown } from "../write/receive.ts";

const POLICY_KINDS = ["Validating", "Mutating"].flatMap((phase) => [
  `${phase}AdmissionPolicy`,
  `${phase}AdmissionPolicyBinding`,
]);

// Clusters that are given one object share one stored form of it.
const storedForms = new WeakMap<object, KubeObject>();

/** A resource as a cluster would hold it: decoded and defaulted, with its status kept. */
export function stored(resource: KubeObject, schemas: Schemas, server: Server, notices: Notice[]): KubeObject {
  if (nestsTooDeep(resource)) throw new ResourceError(resource, "", `nests more than ${MAX_DEPTH} levels deep`);
  const object = decoded(resource, schemas, server, notices);
  const shared = storedForms.get(resource);
  if (shared && equal(shared, object)) return shared;
  storedForms.set(resource, deepFreeze(object));
  return object;
}

function decoded(resource: KubeObject, schemas: Schemas, server: Server, notices: Notice[]): KubeObject {
  const schema = schemas.find(resource.apiVersion, resource.kind);
  if (!schema) {
    const { group } = parseKindName(kindNameOf(resource));
    if (group.endsWith(".k8s.io") || !group.includes(".")) refuseMisspeltPolicy(resource);
    // A param needs no CRD, but in a group that is known this is a slip.
    if (schemas.all().some((kind) => kind.group === group && !kind.custom)) {
      notices.push(noticeAbout(resource, "apiVersion", `Kubernetes has no ${resource.kind} in ${resource.apiVersion}`));
    }
    return copy(resource);
  }
  const { object, typeErrors, unknownFields } = decode(schema, resource as JsonObject);
  const [typeError] = typeErrors;
  if (typeError) throw new ResourceError(resource, typeError.field ?? "", typeError.message);
  for (const unknown of unknownFields) {
    notices.push({ ...noticeAbout(resource, "", `${describeUnknown(unknown)} is left out`), field: unknown.path });
  }

  if (schema.namespaced) object.metadata.namespace ??= "default";
  else delete object.metadata.namespace;
  defaultsOf(schema).defaults?.(object, server);
  if (schema.apiVersion === "v1" && schema.kind === "Namespace") {
    object.spec = { finalizers: ["kubernetes"], ...(object.spec as object) };
    object.status = { phase: "Active", ...(object.status as object) };
  }
  return object;
}

/** Taken for data, it would never run, and a reload would lift it. */
function refuseMisspeltPolicy(resource: KubeObject): void {
  if (POLICY_KINDS.includes(resource.kind)) {
    // These run, also where the pack is too old to know them.
    if (/^admissionregistration\.k8s\.io\/v1(alpha1|beta1)?$/.test(resource.apiVersion)) return;
    throw new ResourceError(resource, "apiVersion", "expected admissionregistration.k8s.io/v1, v1beta1 or v1alpha1");
  }
  const meant = suggest(resource.kind, POLICY_KINDS);
  if (meant) throw new ResourceError(resource, "kind", `Kubernetes has no such kind${didYouMean(meant)}`);
}
