import type { Crd } from "./types.ts";

export function defaultDefinition(crd: Crd): void {
  const { names, conversion } = crd.spec;
  if (names.kind) names.singular ??= names.kind.toLowerCase();
  if (names.kind) names.listKind ??= `${names.kind}List`;
  crd.spec.conversion = conversion ?? { strategy: "None" };
  if (!conversion?.webhook?.clientConfig && !conversion?.webhook?.conversionReviewVersions?.length) {
    delete conversion?.webhook;
  }
  const service = conversion?.webhook?.clientConfig?.service;
  if (service) service.port ??= 443;
  if (!crd.status.storedVersions?.length) recordStorageVersion(crd);
}

export function recordStorageVersion({ spec, status }: Crd): void {
  const name = spec.versions?.find(({ storage }) => storage)?.name;
  const stored = status.storedVersions ?? [];
  if (name !== undefined && !stored.includes(name)) status.storedVersions = [...stored, name];
}
