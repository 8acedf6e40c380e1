import type { MutatingWebhook } from "../../../schemas/types/admissionregistration-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkClientConfig, checkReviewVersions } from "../checks/client-config.ts";
import { labelSelectorCheck } from "../checks/labels.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkRange, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { countEmpties } from "../generation.ts";
import { checkConditions } from "./expressions.ts";
import { checkRule, FAILURE_POLICIES, MATCH_POLICIES, REINVOCATION_POLICIES } from "./matching.ts";
import { configurationNameFault, warnOfStaticName } from "./names.ts";

type Configuration = ObjectHeader & { webhooks?: MutatingWebhook[] };

const SIDE_EFFECTS = ["None", "NoneOnDryRun"];

/** Mutating and validating configurations differ only in their defaults. */
export const webhookConfiguration = defineKind<Configuration>({
  name: configurationNameFault,
  warnings: warnOfStaticName,
  checksNameOnUpdate: true,
  allowsBareFinalizers: true,
  generation: ({ webhooks }) => webhooks,
  prepare: (configuration, write) => countEmpties(configuration, write, "webhooks"),

  // What v1beta1 allowed stays allowed in a configuration that already has it.
  check({ webhooks }, errors, write) {
    const oldHooks = write.old?.webhooks ?? [];
    const checkSelector = labelSelectorCheck(oldHooks.flatMap((hook) => [hook.namespaceSelector, hook.objectSelector]));
    const hadSideEffects = oldHooks.some(({ sideEffects }) => !SIDE_EFFECTS.includes(sideEffects));
    errors.each("webhooks", webhooks, (webhook) => {
      checkWebhook(webhook, hadSideEffects ? [...SIDE_EFFECTS, "Some", "Unknown"] : SIDE_EFFECTS, errors);
      checkConditions(webhook.matchConditions, false, write, errors);
      errors.at("namespaceSelector", webhook.namespaceSelector, checkSelector);
      errors.at("objectSelector", webhook.objectSelector, checkSelector);
    });
    if (new Set(oldHooks.map(({ name }) => name)).size === oldHooks.length) {
      checkDistinct("webhooks", webhooks, "name", ({ name }) => name || undefined, errors);
    }
  },
});

function webhookNameFault(name: string): string | undefined {
  return name.split(".").length < 3
    ? 'expected a name with two dots, such as "pods.example.com"'
    : dnsSubdomainFault(name);
}

function checkWebhook(webhook: MutatingWebhook, sideEffects: string[], errors: FieldErrors): void {
  checkRequiredName("name", webhook.name, webhookNameFault, errors);
  errors.each("rules", webhook.rules, checkRule);
  checkEnum("failurePolicy", webhook.failurePolicy, FAILURE_POLICIES, errors);
  checkEnum("matchPolicy", webhook.matchPolicy, MATCH_POLICIES, errors);
  checkEnum("reinvocationPolicy", webhook.reinvocationPolicy, REINVOCATION_POLICIES, errors);
  if (typeof webhook.sideEffects === "string") checkEnum("sideEffects", webhook.sideEffects, sideEffects, errors);
  else errors.required("sideEffects", `expected ${SIDE_EFFECTS.join(" or ")}`);
  checkRange("timeoutSeconds", webhook.timeoutSeconds, 1, 30, errors);
  errors.at("clientConfig", webhook.clientConfig, checkClientConfig);
  errors.at("admissionReviewVersions", webhook.admissionReviewVersions ?? [], checkReviewVersions);
}
