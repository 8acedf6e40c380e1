import type { TypedLocalObjectReference } from "../../../schemas/types/core-v1.ts";
import type {
  HTTPIngressPath,
  IngressBackend,
  IngressRule,
  IngressSpec,
} from "../../../schemas/types/networking-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault, type NameRule, pathSegmentFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { parseLegacyIp } from "../../kube/values/ip.ts";
import type { Gates } from "../../release/gates.ts";
import { warnOfAnnotation } from "../advice/deprecations.ts";
import { checkEnum, checkName, checkPort, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { serviceNameRule } from "../service/names.ts";
import { ingressStatus } from "../service/status.ts";

const CLASS_ANNOTATION = "kubernetes.io/ingress.class";
const PATH_TYPES = ["Exact", "ImplementationSpecific", "Prefix"];
const UNCLEAN_PATH = /\/\/|%2f|\/\.\.?(?:\/|$)/i;

export const ingress = defineKind<Kinds["networking.k8s.io/v1/Ingress"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: { loadBalancer: {} },
  generation: ({ spec }) => spec,
  subresources: { status: ingressStatus },

  check({ metadata, spec }, errors, { old, server }) {
    errors.at("spec", spec, () => checkSpec(spec, old?.spec, server.gates, errors));
    const annotated = metadata.annotations?.[CLASS_ANNOTATION];
    if (!old && annotated !== undefined && annotated !== (spec.ingressClassName ?? annotated)) {
      errors.invalid(
        `annotations.${CLASS_ANNOTATION}`,
        annotated,
        "remove the annotation, or match spec.ingressClassName",
      );
    }
  },

  warnings({ metadata, spec }, advice, { old }) {
    if (old || spec.ingressClassName !== undefined) return;
    warnOfAnnotation(metadata, CLASS_ANNOTATION, "set spec.ingressClassName", advice);
  },
});

function checkSpec(spec: IngressSpec, old: IngressSpec | undefined, gates: Gates, errors: FieldErrors): void {
  const { rules, defaultBackend, ingressClassName } = spec;
  if (!rules && !defaultBackend) errors.invalid("", undefined, "set rules or defaultBackend");
  const nameRule = old && namesRelaxedService(old) ? dnsLabelFault : serviceNameRule(gates);
  errors.at("defaultBackend", defaultBackend, (backend) => checkBackend(backend, nameRule, errors));
  errors.each("rules", rules, (rule) => checkRule(rule, nameRule, errors));
  if (ingressClassName !== undefined) checkName("ingressClassName", ingressClassName, dnsSubdomainFault, errors);

  // Older APIs took any secretName, and such an Ingress can still be updated.
  const allowsAnySecret = old?.tls?.some(({ secretName }) => secretName && dnsSubdomainFault(secretName));
  errors.each("tls", spec.tls, ({ hosts, secretName }) => {
    errors.each("hosts", hosts, (host) => checkName("", host, hostFault, errors));
    if (secretName && !allowsAnySecret) checkName("secretName", secretName, dnsSubdomainFault, errors);
  });
}

function namesRelaxedService({ defaultBackend, rules = [] }: IngressSpec): boolean {
  const backends = [defaultBackend, ...rules.flatMap(({ http }) => http?.paths ?? []).map(({ backend }) => backend)];
  return backends.some((backend) => /^\d/.test(backend?.service?.name ?? ""));
}

function hostFault(host: string): string | undefined {
  if (host.startsWith("*.")) return dnsSubdomainFault(`a${host.slice(1)}`);
  return host.includes("*")
    ? 'a wildcard must be the whole first label, as in "*.example.com"'
    : dnsSubdomainFault(host);
}

function checkRule({ host, http }: IngressRule, nameRule: NameRule, errors: FieldErrors): void {
  if (host && parseLegacyIp(host)) errors.invalid("host", host, "expected a DNS name, not an IP address");
  else if (host) checkName("host", host, hostFault, errors);
  if (http && !http.paths?.length) errors.required("http.paths", "expected at least one path");
  errors.each("http.paths", http?.paths, (path) => checkPath(path, nameRule, errors));
}

function checkPath({ path = "", pathType, backend }: HTTPIngressPath, nameRule: NameRule, errors: FieldErrors): void {
  if (typeof pathType !== "string") {
    errors.required("pathType", `expected one of ${PATH_TYPES.join(", ")}`);
    return;
  }
  checkEnum("pathType", pathType, PATH_TYPES, errors);
  const isLiteral = pathType === "Exact" || pathType === "Prefix";
  if (!path.startsWith("/") && (isLiteral || (path && pathType === "ImplementationSpecific"))) {
    errors.invalid("path", path, 'expected a path that starts with "/"');
  } else if (isLiteral && UNCLEAN_PATH.test(path)) {
    errors.invalid("path", path, 'expected a path without "//", "%2F" or a "." or ".." segment');
  }
  errors.at("backend", backend, () => checkBackend(backend, nameRule, errors));
}

function checkBackend({ service, resource }: IngressBackend, nameRule: NameRule, errors: FieldErrors): void {
  if (Boolean(service) === Boolean(resource)) errors.invalid("", undefined, "set exactly one of service and resource");
  else if (resource) errors.at("resource", resource, checkReference);
  else if (service) {
    checkRequiredName("service.name", service.name, nameRule, errors);
    const { name, number } = service.port ?? {};
    if (name && number) errors.invalid("", undefined, "set service.port.name or service.port.number, not both");
    else if (name) checkPort("service.port.name", name, errors);
    else if (number) checkPort("service.port.number", number, errors);
    else errors.required("", "set service.port.name or service.port.number");
  }
}

export function checkReference({ apiGroup, kind, name }: TypedLocalObjectReference, errors: FieldErrors): void {
  if (typeof apiGroup === "string") checkName("apiGroup", apiGroup, dnsSubdomainFault, errors);
  checkRequiredName("kind", kind, pathSegmentFault, errors);
  checkRequiredName("name", name, pathSegmentFault, errors);
}
