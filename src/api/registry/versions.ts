import type { CustomResourceDefinitionSpec, WebhookConversion } from "../../../schemas/types/apiextensions-v1.ts";
import { converted } from "../../kinds/conversion.ts";
import { type Awaitable, after, lazy } from "../../kube/awaitable.ts";
import type { JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { describeCause } from "../../kube/status.ts";
import { decode } from "../../schema/decode/decode.ts";
import { pruned } from "../../schema/decode/prune.ts";
import { asStored } from "../../schema/decode/stored.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { compareVersions } from "../../schema/versions.ts";
import type { Cluster } from "../cluster.ts";
import { refusal } from "../errors.ts";
import { DEFINITIONS, storageKeyOf } from "./traits.ts";

const loadWebhook = lazy(() => import("../webhooks/conversion.ts"));

/** Stored objects as a client of one version gets them. Those that need no change are the stored ones. */
export function presentAll(
  cluster: Cluster,
  kind: KindSchema,
  stored: readonly KubeObject[],
): Awaitable<readonly KubeObject[]> {
  const definition = definitionOf(cluster, kind);
  const isOlder = ({ metadata }: KubeObject): boolean =>
    definition !== undefined && Number(metadata.resourceVersion) < Number(definition.metadata.resourceVersion);
  if (stored.every((object) => object.apiVersion === kind.apiVersion && !isOlder(object))) return stored;

  // A CRD that has changed since may have new defaults, or fewer fields.
  const read = stored.map((object) => (isOlder(object) ? reread(cluster, kind, object) : object));
  return after(convertAll(cluster, kind, read, kind.apiVersion), (objects) =>
    kind.custom ? objects.map((object) => pruned(kind.root, object as JsonObject) as KubeObject) : objects,
  );
}

export function present(cluster: Cluster, kind: KindSchema, stored: KubeObject): Awaitable<KubeObject> {
  return after(presentAll(cluster, kind, [stored]), ([object]) => object as KubeObject);
}

/** An admitted object in the version of its kind that is stored. */
export function toStorage(cluster: Cluster, kind: KindSchema, object: KubeObject): Awaitable<KubeObject> {
  const apiVersion = storageVersionOf(cluster, kind);
  if (apiVersion === kind.apiVersion) return asStored(kind, object);
  return after(convertAll(cluster, kind, [object], apiVersion), ([other]) => {
    const schema = versionOf(cluster, kind, apiVersion);
    if (!schema) return other as KubeObject;
    const { object: decoded, typeErrors } = decode(schema, other as JsonObject);
    if (typeErrors.length === 0) return asStored(schema, decoded);
    throw refusal(400, `the object cannot be stored as ${apiVersion}: ${typeErrors.map(describeCause).join(", ")}`);
  });
}

/** Another version of a kind, if it is served or is the one that is stored. */
export function versionOf({ schemas }: Cluster, kind: KindSchema, apiVersion: string): KindSchema | undefined {
  return kind.storedAs?.apiVersion === apiVersion ? kind.storedAs : schemas.find(apiVersion, kind.kind);
}

function newestVersionOf({ schemas }: Cluster, kind: KindSchema): KindSchema {
  const versions = schemas.versionsOf(kind.group, kind.resource);
  return versions.reduce((best, other) => (compareVersions(other.version, best.version) < 0 ? other : best), kind);
}

export function definitionOf({ storage }: Cluster, kind: KindSchema): KubeObject | undefined {
  return kind.custom ? storage.get(DEFINITIONS, "", storageKeyOf(kind)) : undefined;
}

export function conversionWebhookOf(cluster: Cluster, kind: KindSchema): WebhookConversion | undefined {
  return (definitionOf(cluster, kind)?.spec as CustomResourceDefinitionSpec | undefined)?.conversion?.webhook;
}

/** An object that is being admitted, in another version of its kind. */
export async function convert(cluster: Cluster, object: KubeObject, apiVersion: string): Promise<KubeObject> {
  const kind = object.apiVersion !== apiVersion && cluster.schemas.find(apiVersion, object.kind);
  if (!kind) return object;
  const [other] = await convertAll(cluster, kind, [object], apiVersion);
  return (kind.custom ? pruned(kind.root, other as JsonObject) : other) as KubeObject;
}

/** Every conversion between versions goes through here. The objects may be of several versions. */
function convertAll(
  cluster: Cluster,
  kind: KindSchema,
  objects: readonly KubeObject[],
  apiVersion: string,
): Awaitable<readonly KubeObject[]> {
  const webhook = conversionWebhookOf(cluster, kind);
  if (webhook && objects.some((object) => object.apiVersion !== apiVersion)) {
    return after(loadWebhook(), ({ convertByWebhook }) => convertByWebhook(cluster, webhook, objects, apiVersion));
  }
  return objects.map((object) => converted(object, apiVersion));
}

function storageVersionOf(cluster: Cluster, kind: KindSchema): string {
  if (!kind.custom) {
    if (kind.resource === "events") return "v1";
    return newestVersionOf(cluster, kind).apiVersion;
  }
  const spec = definitionOf(cluster, kind)?.spec as CustomResourceDefinitionSpec | undefined;
  const version = spec?.versions.find(({ storage }) => storage)?.name ?? (kind.storedAs ?? kind).version;
  return `${kind.group}/${version}`;
}

function reread(cluster: Cluster, kind: KindSchema, stored: KubeObject): KubeObject {
  const schema = versionOf(cluster, kind, stored.apiVersion);
  const read = schema && decode(schema, stored as JsonObject);
  return read?.typeErrors.length === 0 ? read.object : stored;
}
