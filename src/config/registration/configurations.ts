import type { MutatingWebhook, WebhookClientConfig } from "../../../schemas/types/admissionregistration-v1.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Phase } from "../../pipeline/events.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import type { ResourceRule } from "../../pipeline/plugin.ts";
import { registrationRules } from "../../plugins/webhooks/rules.ts";
import type { Config } from "../schema.ts";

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

const KINDS = { mutate: "MutatingWebhookConfiguration", validate: "ValidatingWebhookConfiguration" };

/** What a cluster must write to start, and to start Postern. The reviews are how kubelets authorise their callers. */
const VITAL = [
  { group: "", resource: "nodes" },
  { group: "coordination.k8s.io", resource: "leases" },
  { group: "authentication.k8s.io" },
  { group: "authorization.k8s.io" },
];
const BEST_EFFORT_SECONDS = 2;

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
  const { service, exemptNamespaces = [], failurePolicy = "Fail", timeoutSeconds = 10 } = target;
  const rules = registrationRules(pipeline, phase);
  const exempt = new Set(["kube-system", ...(service ? [service.namespace] : []), ...exemptNamespaces]);
  const reinvoked = pipeline.webhook.mutate.steps.some(
    ({ plugin }) => (plugin.reinvocationPolicy ?? "Never") !== "Never",
  );
  const webhook = (name: string, own: ResourceRule[], settings: Partial<MutatingWebhook>): MutatingWebhook => ({
    name: `${name}.postern.internal`,
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    ...(phase === "mutate" && { reinvocationPolicy: reinvoked ? "IfNeeded" : "Never" }),
    clientConfig: clientConfig(phase, target),
    namespaceSelector: {
      matchExpressions: [{ key: "kubernetes.io/metadata.name", operator: "NotIn", values: [...exempt] }],
    },
    rules: own as unknown as MutatingWebhook["rules"],
    ...settings,
  });
  const isVital = `(${VITAL.map(celTest).join(") || (")})`;

  const main = webhook(phase, rules, { failurePolicy, timeoutSeconds });
  // The API server evaluates a condition for every request that the rules match, so there is none unless it is needed.
  if (rules.some((rule) => reachesVital(rule, ["*"]))) {
    main.matchConditions = [{ name: "not-vital", expression: `!(${isVital})` }];
  }

  // A rule that names Nodes means them. It gets a webhook of its own, which an outage cannot turn into refusals.
  const named = rules.filter((rule) => reachesVital(rule, []));
  if (named.length === 0) return [main];
  const bestEffort = webhook(`${phase}-vital`, named, {
    failurePolicy: "Ignore",
    timeoutSeconds: Math.min(timeoutSeconds, BEST_EFFORT_SECONDS),
    matchConditions: [{ name: "vital", expression: isVital }],
  });
  return [main, bestEffort];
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
    ...(service ? { service: { port: 443, ...service, path } } : { url: `${url.replace(/\/$/, "")}${path}` }),
    ...(ca && { caBundle: btoa(ca) }),
  };
}
