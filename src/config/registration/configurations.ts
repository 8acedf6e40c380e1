import type { MutatingWebhook, WebhookClientConfig } from "../../../schemas/types/admissionregistration-v1.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import { NAME_LABEL } from "../../kube/selector.ts";
import type { Phase } from "../../pipeline/events.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import type { ResourceRule } from "../../pipeline/plugin.ts";
import type { Config } from "../schema.ts";
import { exemptNamespacesOf } from "./exempt.ts";
import { needsOf } from "./needs.ts";
import { type Part, plan, rulesOf } from "./plan.ts";

export type Registration = NonNullable<Config["registration"]>;

export interface Target extends Registration {
  /** What comes before /mutate and /validate, such as `/clusters/east`. */
  readonly prefix: string;
  /** PEM. */
  readonly ca?: string;
}

export interface WebhookConfiguration {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly resourceVersion?: string };
  readonly webhooks: MutatingWebhook[];
}

export const DEFAULT_REGISTRATION_NAME = "postern";
export const WEBHOOK_DOMAIN = ".postern.internal";

const KINDS = { mutate: "MutatingWebhookConfiguration", validate: "ValidatingWebhookConfiguration" };

/** What a cluster must write to start, and to start Postern. The reviews are how kubelets authorise their callers. */
const VITAL = [
  { group: "", resource: "nodes" },
  { group: "coordination.k8s.io", resource: "leases" },
  { group: "authentication.k8s.io" },
  { group: "authorization.k8s.io" },
];
const BEST_EFFORT_SECONDS = 2;
const NOTHING: Part = { failurePolicy: "Ignore", namespaces: [], objects: [], rules: [], conditions: {} };

/** Both webhook configurations, asking for what `pipeline` matches. One that nothing needs has no rules. */
export function webhookConfigurations(pipeline: Pipeline, target: Target): WebhookConfiguration[] {
  return (["mutate", "validate"] as const).map((phase) => ({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: KINDS[phase],
    metadata: { name: target.name ?? DEFAULT_REGISTRATION_NAME },
    webhooks: webhooksFor(pipeline, phase, target),
  }));
}

/** The host name in the URL that the API server calls, which the certificate must bear. */
export function hostOf({ service, url }: Registration): string {
  return service ? `${service.name}.${service.namespace}.svc` : new URL(url as string).hostname;
}

function webhooksFor(pipeline: Pipeline, phase: Phase, target: Target): MutatingWebhook[] {
  const { failurePolicy, timeoutSeconds = 10 } = target;
  const exempt = exemptNamespacesOf(target);
  const reinvoked = pipeline.webhook.mutate.steps.some(
    ({ plugin }) => (plugin.reinvocationPolicy ?? "Never") !== "Never",
  );
  const webhook = (name: string, part: Part, seconds: number): MutatingWebhook => {
    const conditions = Object.entries(part.conditions).map(([name, expression]) => ({ name, expression }));
    const namespaces = [{ key: NAME_LABEL, operator: "NotIn", values: exempt }, ...part.namespaces];
    return {
      name: `${name}${WEBHOOK_DOMAIN}`,
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      ...(phase === "mutate" && { reinvocationPolicy: reinvoked ? "IfNeeded" : "Never" }),
      clientConfig: clientConfig(phase, target),
      namespaceSelector: { matchExpressions: namespaces },
      ...(part.objects.length > 0 && { objectSelector: { matchExpressions: part.objects } }),
      rules: part.rules,
      failurePolicy: part.failurePolicy,
      timeoutSeconds: seconds,
      ...(conditions.length > 0 && { matchConditions: conditions }),
    } as unknown as MutatingWebhook;
  };

  const needs = needsOf(pipeline, phase).map((need) =>
    failurePolicy === "Ignore" ? { ...need, failurePolicy } : need,
  );
  const [first = NOTHING, ...others] = plan(needs).map(withoutVital);
  const webhooks = [
    webhook(phase, first, timeoutSeconds),
    ...others.map((part, index) => webhook(`${phase}-${index + 2}`, part, timeoutSeconds)),
  ];

  // A rule that names Nodes means them. It gets a webhook of its own, which an outage cannot turn into refusals.
  const rules = rulesOf(needs).filter((rule) => reachesVital(rule, []));
  if (rules.length === 0) return webhooks;
  const bestEffort = { ...NOTHING, rules, conditions: { vital: isVital() } };
  return [...webhooks, webhook(`${phase}-vital`, bestEffort, Math.min(timeoutSeconds, BEST_EFFORT_SECONDS))];
}

/** The API server evaluates a condition for every request that the rules match, so there is none unless it is needed. */
function withoutVital(part: Part): Part {
  if (!part.rules.some((rule) => reachesVital(rule, ["*"]))) return part;
  return { ...part, conditions: { "not-vital": `!(${isVital()})`, ...part.conditions } };
}

function isVital(): string {
  return `(${VITAL.map(celTest).join(") || (")})`;
}

/** Whether a rule names a vital resource, or covers one through any of `wildcards`. */
function reachesVital({ apiGroups, resources }: ResourceRule, wildcards: readonly string[]): boolean {
  const names = resources.map((entry) => entry.split("/")[0] as string);
  const has = (list: readonly string[], value: string, others = wildcards): boolean =>
    list.some((entry) => entry === value || others.includes(entry));
  return VITAL.some(({ group, resource }) =>
    resource ? has(apiGroups, group, ["*"]) && has(names, resource) : has(apiGroups, group),
  );
}

function celTest({ group, resource }: (typeof VITAL)[number]): string {
  return `request.resource.group == '${group}'${resource ? ` && request.resource.resource == '${resource}'` : ""}`;
}

function clientConfig(phase: Phase, { service, url = "", prefix, ca }: Target): WebhookClientConfig {
  const path = `${prefix}/${phase}`;
  const segments = path.split("/").slice(1);
  // The API server would refuse it, and quote the secret.
  if (service && segments.some((segment) => dnsSubdomainFault(segment))) {
    throw new Error('a Service\'s path takes only lowercase letters, digits, "-" and ".": choose another secret path');
  }
  return {
    ...(service ? { service: { ...service, path } } : { url: `${url.replace(/\/$/, "")}${path}` }),
    ...(ca && { caBundle: btoa(ca) }),
  };
}
