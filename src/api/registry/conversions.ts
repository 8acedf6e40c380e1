// Field ownership is worked out synchronously, but may need objects in the versions of other managers. Where a webhook
// converts them, the work stops for each conversion and starts again, as a CEL expression does for a lookup.
import { awaited, canWait, Replay } from "../../cel/replay.ts";
import { CelError } from "../../cel/values/value.ts";
import { converted } from "../../kinds/conversion.ts";
import type { Awaitable } from "../../kube/awaitable.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Call, Cluster } from "../cluster.ts";
import { unclassified } from "../errors.ts";
import { conversionWebhookOf, convert } from "./versions.ts";

/** `work` may call `convertedNow`, and must be safe to repeat. */
export function withConversions<T>({ cluster, kind }: Call, work: () => T): Awaitable<T> {
  return conversionWebhookOf(cluster, kind) ? new Replay().run(work) : work();
}

export function convertedNow(cluster: Cluster, object: KubeObject, apiVersion: string): KubeObject {
  // What stands for an object that does not exist yet has nothing to convert.
  if (!canWait() || !object.metadata?.name) return converted(object, apiVersion);
  const other = awaited(`${apiVersion} ${stringifyJson(object)}`, () => convert(cluster, object, apiVersion));
  if (other instanceof CelError) throw unclassified(other.message);
  return other;
}
