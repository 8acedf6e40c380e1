import type { MutatingWebhook } from "../../schemas/types/admissionregistration-v1.ts";
import type { LabelSelectorRequirement } from "../../schemas/types/meta-v1.ts";
import { WEBHOOK_DOMAIN } from "../../src/config/registration/configurations.ts";
import { equal } from "../../src/kube/json.ts";

/** A MutatingWebhookConfiguration or a ValidatingWebhookConfiguration. */
export interface Configuration {
  readonly kind?: string;
  readonly metadata?: { readonly resourceVersion?: string; readonly managedFields?: { readonly manager?: string }[] };
  readonly webhooks?: readonly MutatingWebhook[];
}

export interface Wanted {
  /** Absent leaves all but the caBundle as it is. */
  readonly webhooks?: readonly MutatingWebhook[];
  /** Absent leaves the caBundle to whoever set it, such as cert-manager. */
  readonly trusted?: readonly string[];
}

// AKS adds these to every webhook, and adds them again whenever they are removed.
const AKS_MARK = { key: "kubernetes.azure.com/managedby", operator: "NotIn", values: ["aks"] };
const ADDED_BY_AKS = [AKS_MARK, { key: "control-plane", operator: "NotIn", values: ["true"] }];

export function hasRules(configuration: Pick<Configuration, "webhooks"> | undefined): boolean {
  return configuration?.webhooks?.some(({ rules }) => rules?.length) ?? false;
}

/** What is wanted, with what others have set in the live configuration and Postern has no say in. */
export function merged(live: Configuration, { webhooks: wanted, trusted }: Wanted): Configuration {
  const { webhooks: present = [] } = live;
  const webhooks = wanted ? [...wanted.map((webhook) => over(present, webhook)), ...idle(present, wanted)] : present;
  if (!trusted) return { ...live, webhooks };
  const caBundle = btoa(trusted.join(""));
  return { ...live, webhooks: webhooks.map((each) => ({ ...each, clientConfig: { ...each.clientConfig, caBundle } })) };
}

/** The chart writes the port and perhaps the caBundle, and into the first webhook only. */
function over(present: readonly MutatingWebhook[], webhook: MutatingWebhook): MutatingWebhook {
  const first = present[0]?.clientConfig;
  const { service, caBundle = first?.caBundle } = webhook.clientConfig;
  const clientConfig = {
    ...webhook.clientConfig,
    ...(service && { service: { ...service, port: service.port ?? first?.service?.port } }),
    caBundle,
  };
  const own = requirementsIn(webhook);
  const added = addedByAks(present).filter((requirement) => !includes(own, requirement));
  return { ...webhook, clientConfig, namespaceSelector: { matchExpressions: [...own, ...added] } };
}

/** Without rules a webhook is never called. Removing one that is not Postern's would only bring it back. */
function idle(present: readonly MutatingWebhook[], wanted: readonly MutatingWebhook[]): MutatingWebhook[] {
  return present
    .filter(({ name }) => !name.endsWith(WEBHOOK_DOMAIN) && !wanted.some((webhook) => webhook.name === name))
    .map((webhook) => ({ ...webhook, rules: [] }));
}

function addedByAks(present: readonly MutatingWebhook[]): LabelSelectorRequirement[] {
  const marked = present.map(requirementsIn).find((requirements) => includes(requirements, AKS_MARK));
  return marked?.filter((requirement) => includes(ADDED_BY_AKS, requirement)) ?? [];
}

function requirementsIn({ namespaceSelector }: MutatingWebhook): LabelSelectorRequirement[] {
  return namespaceSelector?.matchExpressions ?? [];
}

function includes(list: readonly LabelSelectorRequirement[], requirement: LabelSelectorRequirement): boolean {
  return list.some((each) => equal(each, requirement));
}
