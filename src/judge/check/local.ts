import { isObject } from "../../kube/json.ts";
import { type KubeObject, kindNameOf, likelyPlural, parseKindName } from "../../kube/objects.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import { admit } from "../../pipeline/write/admit.ts";
import { type Judgement, judgeByHooks, judgementOf, type Write, withoutObject } from "../judgement.ts";

/** The whole pipeline, with no cluster. */
export async function judgeLocally(pipeline: Pipeline, write: Write): Promise<Judgement> {
  const { object, oldObject, userInfo } = write;
  const request = {
    operation: oldObject ? "UPDATE" : "CREATE",
    object,
    oldObject,
    namespace: write.namespace,
    userInfo,
    fieldValidation: "Strict",
  } as const;
  const result = await admit(withoutObject(pipeline, write), request, { trace: true });
  return judgementOf(write, {
    denial: result.allowed ? undefined : result,
    warnings: result.warnings,
    auditAnnotations: Object.entries(result.auditAnnotations),
    trace: result.trace ?? [],
  });
}

/** Whether only a CRD could be missing. A misspelt or removed kind of a known group is simply wrong. */
export function lacksDefinition({ environment: { schemas } }: Pipeline, object: KubeObject): boolean {
  if (schemas.find(object.apiVersion, object.kind)) return false;
  const { group, kind } = parseKindName(kindNameOf(object));
  return (
    group.includes(".") &&
    !schemas.all().some((known) => known.group === group && (!known.custom || known.kind === kind))
  );
}

/** Policies and plugins can still refuse an object that has no schema, but nothing can vouch for it. */
export async function judgeWithoutSchema(pipeline: Pipeline, write: Write): Promise<Judgement> {
  const { apiVersion, kind, metadata } = write.object;
  const object = { ...write.object, metadata: isObject(metadata) ? metadata : {} };
  const judgement = await judgeByHooks(withoutObject(pipeline, write), { ...write, object }, likelyPlural(kind));
  if (judgement.verdict === "denied") return judgement;
  const message = `not checked: no CustomResourceDefinition is loaded for ${kind} in ${apiVersion}`;
  return {
    ...judgement,
    verdict: "unchecked",
    warnings: [{ message, by: { type: "server", name: "schema" } }, ...judgement.warnings],
  };
}
