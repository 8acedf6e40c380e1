import { type Awaitable, after } from "../../kube/awaitable.ts";
import { getKey } from "../../kube/json.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { metadataOnly, statusOnly } from "../fallbacks.ts";
import type { Server, Strategy } from "../strategy.ts";

/** A kind whose checks need CEL or re2js, which take longer to load than all the other kinds together. */
interface LazyStrategy {
  defaults?(object: object, server: Server): void;
  load(): Awaitable<Strategy>;
}

/** By `apiVersion/Kind`. */
export type Table = Record<string, Strategy | LazyStrategy>;

/** Versions on the way to v1 whose kinds already had its fields and rules. */
const LIKE_V1 = new Map(
  [
    "admissionregistration.k8s.io/v1alpha1",
    "admissionregistration.k8s.io/v1beta1",
    "certificates.k8s.io/v1alpha1",
    "certificates.k8s.io/v1beta1",
    "flowcontrol.apiserver.k8s.io/v1beta3",
    "networking.k8s.io/v1beta1",
    "resource.k8s.io/v1beta2",
    "storage.k8s.io/v1alpha1",
    "storage.k8s.io/v1beta1",
    "storagemigration.k8s.io/v1beta1",
  ].map((apiVersion) => [apiVersion, apiVersion.replace(/\/.*/, "/v1")]),
);

/** The strategy for writes to a built-in kind, or to one of its subresources. */
export function strategyIn(table: Table, schema: KindSchema, subResource = ""): Awaitable<Strategy> {
  const entry = entryOf(table, schema);
  if (!subResource && !("load" in entry)) return entry;
  return after("load" in entry ? entry.load() : entry, (whole) => ({
    ...(subResource ? subresourceOf(whole, subResource) : whole),
    defaults: entry.defaults,
  }));
}

/** A kind's defaults, without its checks. Those of a custom resource are part of its decoding. */
export function defaultsIn(table: Table, schema: KindSchema): Pick<Strategy, "defaults"> {
  return schema.custom ? {} : entryOf(table, schema);
}

function entryOf(table: Table, { apiVersion, kind }: KindSchema): Strategy | LazyStrategy {
  return table[`${LIKE_V1.get(apiVersion) ?? apiVersion}/${kind}`] ?? metadataOnly;
}

/** A kind that exists for a subresource, as Scale does, has only one strategy. */
function subresourceOf(whole: Strategy, name: string): Strategy {
  return getKey(whole.subresources, name) ?? (name === "status" ? statusOnly : whole);
}
