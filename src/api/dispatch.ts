import { pathSegmentFault } from "../kube/names.ts";
import type { KindSchema } from "../schema/schemas.ts";
import type { Call, Cluster, Handler } from "./cluster.ts";
import { noSuchPath, refusal } from "./errors.ts";
import { get } from "./read/get.ts";
import { list } from "./read/list.ts";
import { storageKeyOf } from "./registry/traits.ts";
import type { Answer, Target } from "./request.ts";
import { HANDLERS } from "./subresources/table.ts";
import { create } from "./write/create.ts";
import { deleteCollection, deleteOne } from "./write/delete.ts";
import { update } from "./write/update.ts";

const BY_VERB: Record<string, Handler> = {
  get,
  list,
  create,
  update,
  patch: update,
  delete: deleteOne,
  deletecollection: deleteCollection,
};

/** The kind that a request is for. Throws unless the server has that path, and takes that verb there. */
export function resolve({ schemas, server }: Cluster, target: Target): KindSchema {
  const { verb, group, version, resource, subresource, namespace, name } = target;
  const kind = schemas.versionsOf(group, resource).find((each) => each.version === version);
  const { verbs } = (subresource ? kind?.subResourceKinds.find((each) => each.name === subresource) : kind) ?? {};
  if (!kind || !verbs || !server.serves(kind)) throw noSuchPath();

  const isReading = verb === "list" || verb === "watch";
  const isMisplaced = kind.namespaced
    ? !namespace && (name || kind.custom) && !isReading
    : namespace && resource !== "namespaces";
  if (isMisplaced) throw noSuchPath();
  for (const segment of [namespace, name]) {
    const fault = !isReading && segment && pathSegmentFault(segment);
    if (fault) throw refusal(400, `${JSON.stringify(segment)} is no name: ${fault}`);
  }
  const needsName = Boolean(subresource) || (verb !== "create" && verb !== "deletecollection");
  const fits = isReading || (needsName === Boolean(name) && (namespace || !kind.namespaced));
  if (fits && verbs.includes(verb)) return kind;
  throw refusal(405, "the server does not allow this method on the requested resource", {});
}

/** Answers any call but a watch. What it wrote is in force by the time it resolves. */
export async function perform(call: Call): Promise<Answer> {
  const { cluster, kind, request } = call;
  const { verb, subresource } = request;
  const resource = storageKeyOf(kind);
  const special = subresource
    ? (HANDLERS.get(`${resource}/${subresource}`) ?? HANDLERS.get(`*/${subresource}`))
    : HANDLERS.get(resource);
  const isStored = subresource ? verb !== "create" : kind.verbs.includes("get");
  const handler = special ?? (isStored ? BY_VERB[verb] : undefined);
  if (!handler) throw refusal(501, `Postern does not serve ${request.path}`);

  const answer = await handler(call);
  for (const warning of await cluster.catchUp()) request.warnings.add(warning);
  return answer;
}
