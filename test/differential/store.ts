import { randomUUID } from "node:crypto";
import type { Call } from "./call.ts";
import type { Seed } from "./seeds.ts";

/** Keeps the old objects of updates: the only writes that are not dry runs. */
export function createStore(call: Call) {
  const prefix = `differential-${randomUUID().slice(0, 8)}`;
  const namespaces: string[] = [];

  async function newNamespace(): Promise<string> {
    const name = `${prefix}-${namespaces.length}`;
    const { status, body } = await call("POST", "/api/v1/namespaces", { metadata: { name } });
    if (status !== 201) throw new Error(`cannot create the namespace ${name}: ${body.message}`);
    namespaces.push(name);
    return name;
  }

  /** Each object gets a namespace of its own, so that a LimitRange or a quota touches no other case. */
  async function add(seed: Seed, object) {
    const { status, body } = await call("POST", seed.collection(seed.namespaced ? await newNamespace() : ""), object);
    return status === 201 ? withoutManagers(body) : undefined;
  }

  /** The server's own controllers write the status of some cluster-scoped kinds. */
  async function reread(seed: Seed, old) {
    if (seed.namespaced) return old;
    return withoutManagers((await call("GET", `${seed.collection("")}/${old.metadata.name}`)).body);
  }

  async function clear(): Promise<void> {
    for (const name of namespaces) await call("DELETE", `/api/v1/namespaces/${name}`);
  }

  return { newNamespace, add, reread, clear };
}

function withoutManagers(object) {
  delete object.metadata.managedFields;
  return object;
}
