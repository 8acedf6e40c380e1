import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { expired, refusal } from "../errors.ts";
import { namespaceOf } from "../registry/stored.ts";
import { storageKeyOf } from "../registry/traits.ts";
import { presentAll } from "../registry/versions.ts";
import type { Answer, List } from "../request.ts";
import { keyOf } from "../storage/storage.ts";
import { type ListOptions, listOptionsOf } from "./options.ts";

/** Where a page starts: after this key, in the objects as they were at this version. */
interface Position {
  readonly version: number;
  readonly after: string;
}

export async function list(call: Call): Promise<Answer<List>> {
  const { cluster, kind } = call;
  const options = listOptionsOf(call);
  const { limit, matches } = options;
  const { version, after } = startOf(options, cluster.storage.version);
  const resource = storageKeyOf(kind);
  if (!cluster.storage.history.reaches(resource, version)) throw expired(version);
  const stored = cluster.storage.listAt(resource, namespaceOf(call), version);

  const items: KubeObject[] = [];
  const most = limit > 0 ? limit : stored.length;
  let next = indexAfter(stored, after);
  while (next < stored.length && items.length < most) {
    for (const object of await presentAll(cluster, kind, stored.slice(next, next + most))) {
      if (items.length === most) break;
      if (!matches || matches(object)) items.push(object);
      next++;
    }
  }

  const remaining = stored.length - next;
  const metadata = {
    resourceVersion: String(version),
    // The server's lists of custom resources always have this key.
    ...(kind.custom && { continue: "" }),
    ...(remaining > 0 && { continue: tokenOf({ version, after: keyOf(stored[next - 1] as KubeObject) }) }),
    ...(remaining > 0 && !matches && { remainingItemCount: remaining }),
  };
  return { code: 200, body: { kind: kind.listKind, apiVersion: kind.apiVersion, metadata, items } };
}

function startOf({ version, match, limit, continue: token }: ListOptions, latest: number): Position {
  if (!token) {
    const isExact = match === "Exact" || (!match && limit > 0 && version > 0);
    return { version: isExact ? version : latest, after: "" };
  }
  if (version > 0) throw refusal(400, "resourceVersion cannot go with continue");
  const position = positionOf(token);
  if (position && position.version <= latest) return position;
  throw refusal(400, "continue: expected the token of an earlier page");
}

/** Letters, digits, `-` and `_` only, as people paste it into URLs. */
function tokenOf({ version, after }: Position): string {
  const base64 = btoa(`${version}:${encodeURIComponent(after)}`);
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function positionOf(token: string): Position | undefined {
  try {
    const [, version, after] = /^(\d+):(.+)$/.exec(atob(token.replaceAll("-", "+").replaceAll("_", "/"))) ?? [];
    return after ? { version: Number(version), after: decodeURIComponent(after) } : undefined;
  } catch {
    return undefined;
  }
}

function indexAfter(objects: readonly KubeObject[], key: string): number {
  let [low, high] = [0, objects.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(objects[middle] as KubeObject) <= key) low = middle + 1;
    else high = middle;
  }
  return low;
}
