// A Scale is a view. What the server checks and stores is the object behind it, its parent.

import type { ClusterReader } from "../../cluster/reader.ts";
import { loadStrategy } from "../../kinds/index.ts";
import type { Strategy } from "../../kinds/strategy.ts";
import type { JsonObject } from "../../kube/json.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { describeCause } from "../../kube/status.ts";
import { decode } from "../../schema/decode/decode.ts";
import type { KindSchema, Schemas } from "../../schema/schemas.ts";
import type { Denial, RunOptions } from "../hooks/run.ts";
import type { Pipeline } from "../pipeline.ts";
import { requestDenial } from "../result.ts";
import type { AdmitRequest } from "./admit-request.ts";
import { completeStored } from "./identity.ts";
import type { Reading } from "./receive.ts";

export interface Scaling {
  /** With a Scale as its old object. */
  readonly input: AdmitRequest;
  /** In place of a Scale's own. */
  readonly strategy?: Strategy;
}

// For a caller that stores the parent, and so checks that itself.
const UNCHECKED: Strategy = { check() {} };

/** `oldObject` is the parent, or else the old Scale. A custom resource is then looked up. */
export async function beginScaling(
  pipeline: Pipeline,
  input: AdmitRequest,
  options: RunOptions & Reading,
): Promise<Scaling | Denial> {
  const { environment, server } = pipeline;
  const old = input.oldObject as KubeObject;
  const isParent = kindNameOf(old) !== "autoscaling/v1/Scale";
  const kind = isParent
    ? environment.schemas.find(old.apiVersion, old.kind)
    : kindOfResource(environment.schemas, input);
  if (!kind?.subResources.includes("scale") || !(isParent || kind.custom)) return { input };
  if (options.isOldStored) return { input, strategy: UNCHECKED };
  const stored = isParent ? old : await lookUp(options.reader ?? pipeline.reader, kind, input);
  if (!stored) return { input, strategy: await loadStrategy(kind, "scale") };

  const { scaleOf, scaleThrough } = await import("../../kinds/autoscaling/scale.ts");
  const strategy = await loadStrategy(kind);
  const { object: parent, typeErrors } = decode(kind, stored as JsonObject);
  if (typeErrors.length > 0) return requestDenial(400, `the ${kind.kind}: ${typeErrors.map(describeCause).join(", ")}`);
  strategy.defaults?.(parent, server);
  const sent = (input.object as Partial<KubeObject>).metadata;
  if (kind.namespaced) parent.metadata.namespace ??= input.namespace || sent?.namespace || "default";
  completeStored(parent.metadata, sent, server);
  const { group, version, resource } = kind;
  return {
    input: isParent ? { ...input, resource: { group, version, resource }, oldObject: scaleOf(parent, kind) } : input,
    strategy: scaleThrough(parent, kind, strategy),
  };
}

function kindOfResource(schemas: Schemas, { resource }: AdmitRequest): KindSchema | undefined {
  const versions = resource ? schemas.versionsOf(resource.group, resource.resource) : [];
  return versions.find(({ version }) => version === resource?.version);
}

/** A parent that cannot be read is as good as unknown, which the answer then says. */
async function lookUp(reader: ClusterReader, kind: KindSchema, input: AdmitRequest): Promise<KubeObject | undefined> {
  const { name = "", namespace } = (input.oldObject as Partial<KubeObject>).metadata ?? {};
  try {
    return await reader.get(kindNameOf(kind), input.name || name, input.namespace || namespace || "default");
  } catch {
    return undefined;
  }
}
