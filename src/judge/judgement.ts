import { after } from "../kube/awaitable.ts";
import type { Cause } from "../kube/field-errors.ts";
import { type GroupVersionResource, type KubeObject, kindNameOf, parseKindName } from "../kube/objects.ts";
import type { RequestInfo, UserInfo } from "../kube/request.ts";
import type { TraceEntry } from "../pipeline/events.ts";
import type { Actor } from "../pipeline/findings.ts";
import type { Denial } from "../pipeline/hooks/run.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { review } from "../pipeline/review.ts";
import type { Verdict } from "./results/result.ts";

/** A write that `check` or `audit` asks about. */
export interface Write {
  readonly object: KubeObject;
  readonly oldObject?: KubeObject;
  /** Empty for a cluster-scoped object. */
  readonly namespace: string;
  readonly userInfo: UserInfo;
}

export type Remark = Cause & { readonly by: Actor };

export interface Judgement extends Write {
  readonly verdict: Verdict;
  readonly faults: readonly Remark[];
  readonly warnings: readonly Remark[];
  /** Its patches lead on from `object`. */
  readonly trace: readonly TraceEntry[];
}

interface Outcome {
  readonly denial: Denial | undefined;
  readonly warnings: readonly string[];
  readonly auditAnnotations: Iterable<[string, string]>;
  readonly trace: readonly TraceEntry[];
}

const UNSIGNED: Actor = { type: "server", name: "warning" };
// How policies word their denials and warnings. A report names the policy by itself.
const POLICY_PREAMBLE =
  /(?:Validation failed for )?\b\w{1,10}AdmissionPolicy '[^']*' with binding '[^']*'(?: denied request)?: /g;
const POLICY_AUDITS = "validation.policy.admission.k8s.io/validation_failure";

export function judgementOf(write: Write, { denial, warnings, auditAnnotations, trace }: Outcome): Judgement {
  // The API server answers with the first policy's denial, but whoever mends a manifest wants them all.
  const denying = trace.filter(({ outcome }) => outcome === "denied" || outcome === "failed");
  const deniers = denial && denying.length === 0 ? [{ actor: denial.deniedBy, faults: denial.faults }] : denying;
  const warnerOf = (message: string): Actor => trace.find((step) => step.warnings.includes(message))?.actor ?? UNSIGNED;
  return {
    ...write,
    verdict: denial ? "denied" : "admitted",
    faults: deniers.flatMap(({ actor, faults }) => faults.map((fault) => remark(actor, fault))),
    warnings: [
      ...[...new Set(warnings)].map((message) => remark(warnerOf(message), { message })),
      ...unenforced(trace, new Map(auditAnnotations)),
    ],
    trace,
  };
}

function remark(by: Actor, cause: Cause): Remark {
  return { ...cause, message: by.type === "policy" ? cause.message.replace(POLICY_PREAMBLE, "") : cause.message, by };
}

/** What a cluster would only write to its audit log is just what someone who tries a rule wants to see. */
function unenforced(trace: readonly TraceEntry[], annotations: Map<string, string>): Remark[] {
  // The annotation itself keeps only the first violation.
  const violations: { policy: string; message: string; validationActions: string[] }[] = trace
    .flatMap((step) => (step.actor.type === "policy" ? step.annotations : []))
    .flatMap(([key, value]) => (key === POLICY_AUDITS ? JSON.parse(value) : []));
  return [
    ...trace.flatMap(({ actor: by, outcome, notes }) => {
      if (outcome === "ignored") return { by, message: `failed, which its failure policy allows: ${notes.at(-1)}` };
      return outcome === "audited" ? remark(by, { message: annotations.get(`${by.name}/audit`) ?? "" }) : [];
    }),
    ...violations
      .filter(({ validationActions }) => validationActions.length === 1)
      .map(
        ({ policy, message }): Remark => ({
          by: { type: "policy", name: policy },
          message: `would deny this: ${message}`,
        }),
      ),
  ];
}

/** Runs only the policies and plugins, as a webhook would. That needs no schema. */
export async function judgeByHooks(pipeline: Pipeline, write: Write, resource: string): Promise<Judgement> {
  const { object, oldObject } = write;
  const request = requestFor(write, resource);
  const mutated = await review(
    pipeline,
    "mutate",
    { request, object, oldObject },
    { trace: true, assumesNamespaces: pipeline.assumesNamespaces },
  );
  const runs = [mutated];
  if (mutated.allowed) {
    runs.push(
      await review(
        pipeline,
        "validate",
        { request, object: mutated.object, oldObject },
        { trace: true, assumesNamespaces: pipeline.assumesNamespaces },
      ),
    );
  }
  return judgementOf(write, {
    denial: runs.find((run) => !run.allowed),
    warnings: runs.flatMap(({ warnings }) => warnings),
    auditAnnotations: runs.flatMap(({ auditAnnotations }) => Object.entries(auditAnnotations)),
    trace: runs.flatMap(({ trace }) => trace ?? []),
  });
}

/** `plural` is the resource's name, such as `pods`. */
export function requestFor({ object, oldObject, namespace, userInfo }: Write, plural: string): RequestInfo {
  const kind = parseKindName(kindNameOf(object));
  const resource: GroupVersionResource = { group: kind.group, version: kind.version, resource: plural };
  const name = object.metadata.name ?? "";
  return {
    uid: crypto.randomUUID(),
    operation: oldObject ? "UPDATE" : "CREATE",
    kind,
    resource,
    subResource: "",
    requestKind: kind,
    requestResource: resource,
    requestSubResource: "",
    name,
    namespace: kindNameOf(object) === "v1/Namespace" ? name : namespace,
    userInfo,
    dryRun: false,
    options: { apiVersion: "meta.k8s.io/v1", kind: oldObject ? "UpdateOptions" : "CreateOptions" },
  };
}

/** With the groups that the API server adds by itself. */
export function userNamed(username = "postern", groups: readonly string[] = []): UserInfo {
  const [, namespace] = /^system:serviceaccount:([^:]+):[^:]+$/.exec(username) ?? [];
  const implied = namespace ? ["system:serviceaccounts", `system:serviceaccounts:${namespace}`] : [];
  return { username, groups: [...new Set([...groups, ...implied, "system:authenticated"])] };
}

/** The pipeline as it is before `object` exists, so that a rule on uniqueness does not find the object itself. */
export function withoutObject(pipeline: Pipeline, { object, namespace }: Write): Pipeline {
  const { reader } = pipeline;
  const { group } = parseKindName(kindNameOf(object));
  const isOther = (other: KubeObject | undefined): boolean =>
    other?.kind !== object.kind ||
    other.metadata.name !== object.metadata?.name ||
    (other.metadata.namespace ?? "") !== namespace ||
    parseKindName(kindNameOf(other)).group !== group;
  return {
    ...pipeline,
    reader: {
      get: (...args) => after(reader.get(...args), (found) => (isOther(found) ? found : undefined)),
      list: (...args) =>
        after(reader.list(...args), (all) => (all[0]?.kind === object.kind ? all.filter(isOther) : all)),
    },
  };
}
