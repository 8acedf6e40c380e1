import type { Admission } from "../admission.ts";
import type { ClusterReader } from "../cluster/reader.ts";
import { after } from "../kube/awaitable.ts";
import { PLAIN_SPELLING } from "../kube/json-spelling.ts";
import { type GroupVersionResource, type KubeObject, kindNameOf, parseKindName } from "../kube/objects.ts";
import type { FieldValidation, RequestInfo, UserInfo } from "../kube/request.ts";
import type { TraceEntry } from "../pipeline/events.ts";
import type { Finding } from "../pipeline/findings.ts";
import type { AdmitResult } from "../pipeline/result.ts";
import type { AdmitOptions } from "../pipeline/write/admit.ts";
import type { Verdict } from "./results/result.ts";

/** Where a write is judged: the rules, and the other objects that they can look up. */
export interface Venue {
  readonly admission: Admission;
  readonly reader: ClusterReader;
  readonly isAudit?: boolean;
  /** No one will ask for the steps or the changes, which take time to record. */
  readonly isBrief?: boolean;
}

/** A write that `check` or `audit` asks about. */
export interface Write {
  readonly object: KubeObject;
  readonly oldObject?: KubeObject;
  /** Empty for a cluster-scoped object. */
  readonly namespace: string;
  readonly userInfo: UserInfo;
}

export interface Remark extends Finding {
  /** It is about a Pod of the object, whose template is at this path. */
  readonly template?: string;
}

export interface Judgement extends Write {
  readonly verdict: Verdict;
  readonly findings: readonly Remark[];
  /** Its patches lead on from `object`. */
  readonly trace: readonly TraceEntry[];
  /** The steps that a Pod of the object took. */
  readonly podTrace?: readonly TraceEntry[];
  /** What the object became, if it was admitted. */
  readonly stored?: KubeObject;
}

export interface Leniency {
  /** `Strict` unless given, as kubectl asks. */
  readonly fieldValidation?: FieldValidation;
  /** Goes on to the validators, whatever the kind's own rules say. */
  readonly skipsRules?: boolean;
}

/** Takes every step of an API server. */
export async function judgeFully(venue: Venue, write: Write, leniency: Leniency = {}): Promise<Judgement> {
  const { admission } = venue;
  const { fieldValidation = "Strict", skipsRules } = leniency;
  const request = { operation: write.oldObject ? "UPDATE" : "CREATE", fieldValidation, ...write } as const;
  const options = optionsFor(venue, write);
  if (!skipsRules) return judgementOf(write, await admission.admit(request, options));

  const pending = await admission.begin(request, options);
  if ("allowed" in pending) return judgementOf(write, pending);
  if ((await pending.mutate()) && pending.prepare()) await pending.validate();
  return judgementOf(write, pending.result());
}

/** Runs only the policies and plugins, as a webhook would. That needs no schema. */
export async function judgeByHooks(venue: Venue, write: Write, resource: string): Promise<Judgement> {
  const { admission } = venue;
  const subjects = { request: requestFor(write, resource), object: write.object, oldObject: write.oldObject };
  const options = optionsFor(venue, write);
  const mutated = judgementOf(write, await admission.review("mutate", subjects, options));
  if (!mutated.stored) return mutated;
  const validated = judgementOf(
    write,
    await admission.review("validate", { ...subjects, object: mutated.stored }, options),
  );
  return {
    ...validated,
    findings: [...mutated.findings, ...validated.findings],
    trace: [...mutated.trace, ...validated.trace],
  };
}

/** For a write that no step judged. */
export function ruled(write: Write, verdict: Verdict, findings: readonly Remark[]): Judgement {
  return { ...write, verdict, findings, trace: [] };
}

/** Adds findings. An error among them denies the write. */
export function withFindings(judgement: Judgement, findings: readonly Remark[]): Judgement {
  if (findings.length === 0) return judgement;
  const isDenied = judgement.verdict !== "failed" && findings.some(({ severity }) => severity === "error");
  return { ...judgement, ...(isDenied && { verdict: "denied" }), findings: [...judgement.findings, ...findings] };
}

/** A finding of Postern's own, or of a step of the API server's. */
export function remark(step: string, severity: Remark["severity"], message: string, field?: string): Remark {
  return { by: { type: "server", name: step }, severity, message, field };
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

function judgementOf(write: Write, result: AdmitResult): Judgement {
  const { findings = [], trace = [] } = result;
  return {
    ...write,
    verdict: result.allowed ? "admitted" : "denied",
    findings,
    trace,
    stored: result.allowed ? result.object : undefined,
  };
}

function optionsFor({ admission, reader, isAudit, isBrief }: Venue, write: Write): AdmitOptions {
  const { assumesNamespaces } = admission.loaded();
  const trace = isBrief ? "brief" : true;
  return { trace, reader: withoutObject(reader, write), assumesNamespaces, isAudit, spelling: PLAIN_SPELLING };
}

/** The cluster as it is before `object` exists, so that a rule on uniqueness does not find the object itself. */
function withoutObject(reader: ClusterReader, { object, namespace }: Write): ClusterReader {
  const isOther = (other: KubeObject | undefined): boolean =>
    other?.kind !== object.kind ||
    other.metadata.name !== object.metadata?.name ||
    (other.metadata.namespace ?? "") !== namespace ||
    parseKindName(kindNameOf(other)).group !== parseKindName(kindNameOf(object)).group;
  return {
    get: (...args) => after(reader.get(...args), (found) => (isOther(found) ? found : undefined)),
    list: (...args) => after(reader.list(...args), (all) => (all[0]?.kind === object.kind ? all.filter(isOther) : all)),
  };
}
