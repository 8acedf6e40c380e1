import type { CustomResourceConversion } from "../../../schemas/types/apiextensions-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { checkClientConfig, checkReviewVersions } from "../checks/client-config.ts";
import { checkRequiredEnum } from "../checks/values.ts";

// The server reports these under the names that its internal type has.
const CLIENT = "webhookClientConfig";
const VERSIONS = "conversionReviewVersions";

export function checkConversion({ strategy, webhook }: CustomResourceConversion, errors: FieldErrors): void {
  checkRequiredEnum("strategy", strategy, ["None", "Webhook"], errors);
  const client = webhook?.clientConfig;
  const versions = webhook?.conversionReviewVersions ?? [];
  if (strategy !== "Webhook") {
    if (client) errors.forbidden(CLIENT, "webhook.clientConfig needs strategy: Webhook");
    if (versions.length > 0) errors.forbidden(VERSIONS, "webhook.conversionReviewVersions needs strategy: Webhook");
    return;
  }
  if (!client) errors.required(CLIENT, "set webhook.clientConfig");
  errors.at(CLIENT, client, checkClientConfig);
  errors.at(VERSIONS, versions, checkReviewVersions);
}

/** A placeholder for an injector to fill is taken on create, but cannot replace what works in an established CRD. */
export function checkBundleUpdate(
  conversion: CustomResourceConversion,
  old: CustomResourceConversion | undefined,
  errors: FieldErrors,
): void {
  if (conversion.strategy !== "Webhook" || !hasBadBundle(conversion) || hasBadBundle(old)) return;
  errors.invalid(`${CLIENT}.caBundle`, undefined, "expected certificates in PEM, or no caBundle");
}

function hasBadBundle(conversion: CustomResourceConversion | undefined): boolean {
  const bundle = conversion?.webhook?.clientConfig?.caBundle;
  return bundle !== undefined && !atob(bundle).includes("-----BEGIN CERTIFICATE-----");
}
