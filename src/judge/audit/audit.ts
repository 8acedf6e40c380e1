import type { Admission } from "../../admission.ts";
import type { ApiClient } from "../../cluster/client.ts";
import type { Resource } from "../../cluster/resource.ts";
import { workloadOf } from "../../kinds/workloads/children/workloads.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";
import type { UserInfo } from "../../kube/request.ts";
import { messageOf } from "../../kube/status.ts";
import { type Judgement, judgeByHooks, type Venue } from "../judgement.ts";
import { withPods } from "../pods.ts";
import { describe, describeFailure } from "../results/describe.ts";
import type { Result } from "../results/result.ts";
import type { RuleBook } from "../results/rules.ts";
import { decoyOf, decoyVenue, touchesSecret } from "../secrets/decoy.ts";
import { matchedGroups, matchedResources } from "./kinds.ts";

export interface Audit {
  readonly client: ApiClient;
  readonly admission: Admission;
  readonly rules: RuleBook;
  /** Empty for the whole cluster. */
  readonly namespace: string;
  readonly userInfo: UserInfo;
  readonly judgesPods: boolean;
}

/** Judges a cluster's objects as if they were created now. A kind that cannot be read does not hide the rest. */
export async function* auditCluster(audit: Audit): AsyncGenerator<Result> {
  const { client, admission, rules, namespace, judgesPods } = audit;
  const failure = (apiVersion: string, kind: string, error: unknown): Result =>
    describeFailure({ object: { apiVersion, kind, namespace: undefined, name: undefined } }, messageOf(error), rules);
  for (const apiVersions of await matchedGroups(client, admission.loaded(), judgesPods)) {
    const [preferred = ""] = apiVersions;
    let resources: Resource[] = [];
    try {
      resources = await matchedResources(client, admission.loaded(), apiVersions, judgesPods);
    } catch (error) {
      yield failure(preferred, preferred, error);
    }
    for (const resource of resources.filter(({ namespaced }) => namespaced || !namespace)) {
      try {
        for await (const { objects } of client.pages(kindNameOf(resource), namespace)) {
          for (const object of objects) yield await auditObject(audit, object, resource);
        }
      } catch (error) {
        yield failure(resource.apiVersion, resource.kind, error);
      }
    }
  }
}

async function auditObject(audit: Audit, object: KubeObject, resource: Resource): Promise<Result> {
  const { admission, rules, userInfo } = audit;
  // The Pods of a Deployment's ReplicaSet, or of a CronJob's Job, are judged with their owner.
  const judgesPods = audit.judgesPods && !object.metadata.ownerReferences?.some((owner) => workloadOf(owner));
  const judge = async (venue: Venue, object: KubeObject): Promise<Judgement> => {
    const write = { object, namespace: object.metadata.namespace ?? "", userInfo };
    const judgement = await judgeByHooks(venue, write, resource.name);
    return judgesPods ? withPods(venue, judgement, true) : judgement;
  };
  const venue = { admission, reader: admission.loaded().reader, isAudit: true };
  const judgement = await judge(venue, object);
  const isShown = judgement.findings.length > 0 || judgement.trace.some(({ patch }) => patch.length > 0);
  const decoy = isShown && touchesSecret(judgement) ? await judge(decoyVenue(venue), decoyOf(object)) : undefined;
  const result = describe({ judgement, decoy }, rules, { changes: true });
  return result.verdict === "admitted" && result.changes?.length ? { ...result, verdict: "changed" } : result;
}
