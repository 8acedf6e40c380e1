import { isObject } from "../../kube/json.ts";
import { type KubeObject, kindNameOf, likelyPlural, parseKindName } from "../../kube/objects.ts";
import { suggest } from "../../kube/suggest.ts";
import type { Schemas } from "../../schema/schemas.ts";
import { type Judgement, judgeByHooks, type Venue, type Write } from "../judgement.ts";

/** Whether only a CRD could be missing. A misspelt or removed kind or group of Kubernetes' own is simply wrong. */
export function lacksDefinition(schemas: Schemas, object: KubeObject): boolean {
  if (schemas.find(object.apiVersion, object.kind)) return false;
  const { group, kind } = parseKindName(kindNameOf(object));
  const isOwn = (known: string, knownKind: string): boolean =>
    known === group || ((knownKind === kind || suggest(kind, [knownKind]) !== undefined) && resembles(group, known));
  return (
    /^[a-z\d-]+(?:\.[a-z\d-]+)+$/.test(group) &&
    !schemas
      .all()
      .some((known) => (known.custom ? known.group === group && known.kind === kind : isOwn(known.group, known.kind)))
  );
}

/** Such as `networking.k8.io`, `rbac.k8s.io` or `apps.k8s.io`. Others' groups, such as `apps.kruise.io`, are further. */
function resembles(group: string, builtIn: string): boolean {
  const [first, ...rest] = group.split(".");
  const isShortened =
    first === builtIn.split(".")[0] && rest.every((part) => `${builtIn}.k8s.io`.split(".").includes(part));
  return isShortened || suggest(group, [builtIn]) !== undefined;
}

/** Policies and plugins can still refuse an object that has no schema, but nothing can vouch for it. */
export async function judgeWithoutSchema(venue: Venue, write: Write): Promise<Judgement> {
  const { kind, metadata } = write.object;
  const object = { ...write.object, metadata: isObject(metadata) ? metadata : {} };
  const judgement = await judgeByHooks(venue, { ...write, object }, likelyPlural(kind));
  return judgement.verdict === "denied" ? judgement : { ...judgement, verdict: "unchecked" };
}
