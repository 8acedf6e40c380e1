import type { CustomResourceDefinitionNames } from "../../../schemas/types/apiextensions-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { getKey } from "../../kube/json.ts";
import { dns1035LabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import { isRequestUri, parseUrl } from "../../kube/values/url.ts";
import { fieldOf, type Schema } from "../../schema/node.ts";
import { checkImmutable } from "../checks/changes.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import type { ExpressionWrite } from "../checks/expressions.ts";
import { checkName, checkPresent, checkRequiredEnum, checkRequiredName } from "../checks/values.ts";
import { checkKindName } from "../custom/embedded.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus } from "../define-status.ts";
import { checkBundleUpdate, checkConversion } from "./conversion.ts";
import { recordStorageVersion } from "./defaults.ts";
import { type Crd, type Node, rulesIn, type Version } from "./types.ts";
import { checkVersions } from "./versions.ts";
import { warnOfFormats } from "./warnings.ts";

const APPROVAL = "api-approved.kubernetes.io";

const GATED_FIELDS: readonly GatedFields<Version[]>[] = [
  { gate: "CustomResourceFieldSelectors", fields: ["selectableFields"], holders: (versions) => versions },
  {
    gate: "CRDValidationRatcheting",
    fields: ["optionalOldSelf"],
    holders: (versions) => versions.flatMap(({ schema }) => rulesIn((schema?.openAPIV3Schema ?? {}) as Node)),
  },
];

const status = defineStatus<Crd>({
  allowsBareFinalizers: true,
  checkUpdate: ({ status }, _, errors) => errors.at("status.acceptedNames", status.acceptedNames, checkGivenNames),
});

export const customResourceDefinition = defineKind<Crd>({
  name: dnsSubdomainFault,
  allowsBareFinalizers: true,
  status: { conditions: null, acceptedNames: { plural: "", kind: "" }, storedVersions: null },
  generation: ({ spec }) => spec,
  subresources: { status },
  warnings: warnOfFormats,

  prepare(crd, { old, server }) {
    recordStorageVersion(crd);
    dropDisabled(GATED_FIELDS, crd.spec.versions ?? [], old?.spec.versions ?? undefined, server.gates);
  },

  check(crd, errors, write) {
    const { old, schema } = write;
    const { metadata, spec } = crd;
    const name = `${spec.names.plural}.${spec.group}`;
    for (const field of old ? [] : (["generateName", "name"] as const)) {
      const given = metadata[field];
      if (given && given !== name) {
        errors.invalid(`metadata.${field}`, given, `expected ${name}: the plural, then the group`);
      }
    }
    errors.at("spec", spec, () => checkSpec(spec, fieldOf(schema, "metadata") as Schema, write, errors));
    checkStoredVersions(crd, errors);
    checkApproval(crd, old, errors);
    if (spec.preserveUnknownFields && !old?.spec.preserveUnknownFields) {
      errors.invalid(
        "spec.preserveUnknownFields",
        true,
        "set x-kubernetes-preserve-unknown-fields in the schema instead",
      );
    }
  },

  checkUpdate({ spec }, old, errors) {
    checkImmutable("spec.group", spec.group, old.spec.group, errors);
    checkImmutable("spec.names.plural", spec.names.plural, old.spec.names.plural, errors);
    if (!old.status.conditions?.some(({ type, status }) => type === "Established" && status === "True")) return;
    checkImmutable("spec.scope", spec.scope, old.spec.scope, errors);
    checkImmutable("spec.names.kind", spec.names.kind, old.spec.names.kind, errors);
    errors.at("spec.conversion", spec.conversion, (conversion) =>
      checkBundleUpdate(conversion, old.spec.conversion, errors),
    );
  },
});

function checkSpec(spec: Crd["spec"], objectMeta: Schema, write: ExpressionWrite, errors: FieldErrors): void {
  const groupFault = (group: string): string | undefined =>
    dnsSubdomainFault(group) ??
    (group.includes(".") ? undefined : 'expected a domain with a dot, such as "example.com"');
  checkRequiredName("group", spec.group, groupFault, errors);
  checkRequiredEnum("scope", spec.scope, ["Cluster", "Namespaced"], errors);
  errors.at("names", spec.names, checkNames);
  checkVersions(spec.versions ?? [], objectMeta, write, errors);
  errors.at("conversion", spec.conversion, checkConversion);
  if (spec.preserveUnknownFields && spec.conversion?.strategy !== "None") {
    errors.invalid("conversion.strategy", spec.conversion?.strategy, "expected None, as preserveUnknownFields is set");
  }
}

function checkNames(names: CustomResourceDefinitionNames, errors: FieldErrors): void {
  checkPresent(names, ["plural", "singular", "kind", "listKind"], errors);
  checkGivenNames(names, errors);
}

function checkGivenNames(names: CustomResourceDefinitionNames, errors: FieldErrors): void {
  for (const field of ["plural", "singular"] as const) {
    if (names[field]) checkName(field, names[field], dns1035LabelFault, errors);
  }
  for (const field of ["kind", "listKind"] as const) {
    const kind = names[field];
    if (kind) checkKindName(field, kind, errors);
  }
  if (names.kind && names.kind === names.listKind) errors.invalid("listKind", names.listKind, "must differ from kind");
  for (const field of ["shortNames", "categories"] as const) {
    errors.each(field, names[field], (name) => checkName("", name, dns1035LabelFault, errors));
  }
}

function checkStoredVersions({ spec, status }: Crd, errors: FieldErrors): void {
  const field = "status.storedVersions";
  const stored = status.storedVersions ?? [];
  // Each stored version accounts for one in the spec.
  const unmatched = new Set(stored);
  const unlisted = (spec.versions ?? []).filter(({ name, storage }) => !unmatched.delete(name) && storage);
  if (stored.length === 0 || unlisted.length > 0) {
    errors.invalid(field, undefined, "follows from spec.versions, of which exactly one needs storage: true");
  }
  errors.each(field, stored, (version) => {
    if (!unmatched.has(version)) return;
    errors.invalid("", version, "objects may still be stored in this version: keep it until they are migrated");
  });
}

/** Kubernetes' own domains are for APIs that its project has reviewed, or that say it has not. */
function checkApproval(crd: Crd, old: Crd | undefined, errors: FieldErrors): void {
  const approvalOf = ({ metadata }: Crd): string => {
    const text = getKey(metadata.annotations, APPROVAL);
    if (!text) return "missing";
    return text.startsWith("unapproved") || (isRequestUri(text) && parseUrl(text)?.host) ? "valid" : "invalid";
  };
  const approval = approvalOf(crd);
  if (!/(?:^|\.)(?:k8s|kubernetes)\.io$/.test(crd.spec.group) || (old && approvalOf(old) === approval)) return;
  const field = `metadata.annotations[${APPROVAL}]`;
  const remedy = `a CRD in ${crd.spec.group} needs the URL of its approval, or text that starts with "unapproved"`;
  if (approval === "missing") errors.required(field, remedy);
  if (approval === "invalid") errors.invalid(field, undefined, remedy);
}
