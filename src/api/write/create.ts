import { isObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { alreadyExists, unclassified } from "../errors.ts";
import { findStored } from "../registry/stored.ts";
import type { Answer } from "../request.ts";
import { admitWrite } from "./admit.ts";
import { commit } from "./commit.ts";
import { writeOptionsOf } from "./options.ts";

/** As many generated names as the API server tries. */
const MOST_NAMES = 8;

export async function create(call: Call): Promise<Answer<KubeObject>> {
  const { kind, request } = call;
  const options = writeOptionsOf(request);
  const { value } = request.body;
  const isNamed = isObject(value) && isObject(value.metadata) && Boolean(value.metadata.name);

  for (let names = 1; ; ) {
    const object = await admitWrite(call, kind, options);
    const { name = "", resourceVersion = "0" } = object.metadata;
    if (resourceVersion !== "0" && !options.dryRun) throw unclassified("a new object cannot have a resourceVersion");

    const created = await commit(call, undefined, object, options.dryRun);
    if (created) return { code: 201, body: created };
    // If the name is free, it was a Service that lost its address to another.
    const existing = findStored(call, name);
    if (existing && (isNamed || names++ === MOST_NAMES)) {
      throw alreadyExists(kind, name, existing.metadata.deletionTimestamp ? "object is being deleted: " : "");
    }
  }
}
