import type { WebhookClientConfig } from "kubernetes-types/admissionregistration/v1.js";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import { parseUrl } from "../../kube/url.ts";
import { checkName, checkPort } from "../checks/values.ts";

export function checkClientConfig({ url, service }: WebhookClientConfig, errors: FieldErrors): void {
  if ((url === undefined) === (service === undefined)) errors.required("", "set exactly one of url and service");
  else if (service) {
    if (!service.name) errors.required("service.name");
    if (!service.namespace) errors.required("service.namespace");
    checkPort("service.port", service.port, errors);
    if (service.path) checkName("service.path", service.path, pathFault, errors);
  } else checkUrl(url ?? "", errors);
}

// The value is not shown, as it may hold a password.
function checkUrl(text: string, errors: FieldErrors): void {
  const url = parseUrl(text);
  const remedy = "expected https://host[:port][/path], without a user, query or fragment";
  if (!url) errors.required("url", remedy);
  else if (url.scheme !== "https" || !url.host || url.user !== undefined || url.query || url.fragment) {
    errors.invalid("url", undefined, remedy);
  }
}

function pathFault(path: string): string | undefined {
  const segments = path.slice(1).replace(/\/$/, "").split("/");
  if (path === "/" || (path.startsWith("/") && !segments.some(dnsSubdomainFault))) return undefined;
  return 'expected a path such as "/validate/pods", with segments of a-z, 0-9, "-" and "."';
}
