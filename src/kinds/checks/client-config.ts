import type { ServiceReference, WebhookClientConfig } from "../../../schemas/types/admissionregistration-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dns1035LabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import { parseUrl } from "../../kube/values/url.ts";
import { checkName, checkRange, isRepeat } from "./values.ts";

/** Where the API server finds a webhook. */
export function checkClientConfig({ url, service }: WebhookClientConfig, errors: FieldErrors): void {
  if ((url === undefined) === (service === undefined)) errors.required("", "set either url or service");
  else if (url === undefined) errors.at("service", service, checkService);
  else checkUrl(url, errors);
}

/** The versions of the review that a webhook understands. */
export function checkReviewVersions(versions: string[], errors: FieldErrors): void {
  const remedy = "expected v1 or v1beta1 among the review versions";
  if (versions.length === 0) errors.required("", remedy);
  else if (!versions.includes("v1") && !versions.includes("v1beta1")) errors.invalid("", undefined, remedy);
  const seen = new Set<string>();
  errors.each("", versions, (version) => {
    if (isRepeat(seen, version)) errors.invalid("", version, "the version is listed twice");
    else checkName("", version, dns1035LabelFault, errors);
  });
}

// The URL is not shown: its path may be a secret.
function checkUrl(text: string, errors: FieldErrors): void {
  const url = parseUrl(text);
  const form = "expected https://host[:port][/path], with no user, query or fragment";
  if (!url) errors.required("url", form);
  else if (url.scheme !== "https" || !url.host || url.user !== undefined || url.query || url.fragment) {
    errors.invalid("url", undefined, form);
  }
}

function checkService({ name, namespace, path = "", port }: ServiceReference, errors: FieldErrors): void {
  // The server reports each of these at the other's path.
  if (!name) errors.required("namespace", "set the service's name");
  if (!namespace) errors.required("name", "set the service's namespace");
  checkRange("port", port, 1, 65535, errors);
  if (path === "" || path === "/") return;
  const [lead, ...segments] = path.replace(/\/$/, "").split("/");
  if (lead !== "" || segments.some(dnsSubdomainFault)) {
    errors.invalid("path", path, 'expected a path such as "/convert", whose parts are lowercase DNS names');
  }
}
