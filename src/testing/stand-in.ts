import { newestPack } from "../../schemas/newest.ts";
import type { Server } from "../kinds/strategy.ts";
import { isObject } from "../kube/json.ts";
import { kindNameOf, likelyPlural, parseKindName } from "../kube/objects.ts";
import { flatten, isDefinition } from "../pipeline/load/resources.ts";
import type { AdmitRequest } from "../pipeline/write/admit-request.ts";
import { releaseOf } from "../release/release.ts";
import { createSchemas } from "../schema/catalog.ts";
import type { Schemas } from "../schema/schemas.ts";
import { deterministic } from "./deterministic.ts";

export function newestSchemas(resources: readonly object[] = []): Schemas {
  return createSchemas(newestPack, flatten(resources).filter(isDefinition));
}

export function newestServer(): Server {
  return { ...releaseOf(newestPack), ...deterministic() };
}

/** `resources`, and for a custom kind that has no CRD among them, one that takes any object. */
export function withDefinitionFor(request: AdmitRequest, resources: readonly object[] = []): readonly object[] {
  const object = request.object ?? request.oldObject;
  if (!isObject(object) || typeof object.apiVersion !== "string" || typeof object.kind !== "string") return resources;
  const { group, version, kind } = parseKindName(kindNameOf({ apiVersion: object.apiVersion, kind: object.kind }));
  const known = newestSchemas(resources).all();
  const isKnown = known.some((each) => each.group === group && (!each.custom || each.kind === kind));
  if (isKnown || !group.includes(".")) return resources;

  const plural = request.resource?.resource ?? likelyPlural(kind);
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const subresources = request.subResource === "status" ? { status: {} } : {};
  const definition = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      names: { kind, plural },
      scope: request.namespace === "" ? "Cluster" : "Namespaced",
      versions: [{ name: version, served: true, storage: true, schema, subresources }],
    },
  };
  return [...resources, definition];
}
