import type { CustomResourceConversion } from "../../../schemas/types/apiextensions-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dns1035LabelFault } from "../../kube/names.ts";
import { checkClientConfig } from "../checks/client-config.ts";
import { checkName, checkRequiredEnum } from "../checks/values.ts";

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

  if (versions.length === 0) errors.required(VERSIONS, "set webhook.conversionReviewVersions");
  else if (!versions.includes("v1") && !versions.includes("v1beta1")) {
    errors.invalid(VERSIONS, undefined, "expected v1 or v1beta1 among them");
  }
  const seen = new Set<string>();
  errors.each(VERSIONS, versions, (version) => {
    if (seen.has(version)) errors.invalid("", version, "is listed twice");
    else checkName("", version, dns1035LabelFault, errors);
    seen.add(version);
  });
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
