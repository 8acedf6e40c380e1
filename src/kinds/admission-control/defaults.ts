import type * as v1 from "../../../schemas/types/admissionregistration-v1.ts";
import type { Rule } from "./matching.ts";

/** What a webhook shares with a policy's `matchConstraints` and a binding's `matchResources`. */
type Matching = Pick<v1.MatchResources, "matchPolicy" | "namespaceSelector" | "objectSelector">;
type Configuration = { webhooks?: v1.MutatingWebhook[] };

export function defaultPolicy({ spec }: { spec: v1.ValidatingAdmissionPolicySpec }): void {
  spec.failurePolicy ??= "Fail";
  defaultMatchResources(spec.matchConstraints);
}

export function defaultBinding({ spec }: { spec: v1.ValidatingAdmissionPolicyBindingSpec }): void {
  defaultMatchResources(spec.matchResources);
}

export function defaultWebhooks({ webhooks = [] }: Configuration): void {
  for (const webhook of webhooks) {
    defaultMatching(webhook, webhook.rules);
    webhook.failurePolicy ??= "Fail";
    webhook.timeoutSeconds ??= 10;
    if (webhook.clientConfig.service) webhook.clientConfig.service.port ??= 443;
  }
}

export function defaultMutatingWebhooks(configuration: Configuration): void {
  defaultWebhooks(configuration);
  for (const webhook of configuration.webhooks ?? []) webhook.reinvocationPolicy ??= "Never";
}

function defaultMatching(matching: Matching, rules: Rule[] = []): void {
  matching.matchPolicy ??= "Equivalent";
  matching.namespaceSelector ??= {};
  matching.objectSelector ??= {};
  for (const rule of rules) rule.scope ??= "*";
}

function defaultMatchResources(match: v1.MatchResources | undefined): void {
  if (match) defaultMatching(match, [...(match.resourceRules ?? []), ...(match.excludeResourceRules ?? [])]);
}
