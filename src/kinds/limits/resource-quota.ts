import type { ResourceQuotaSpec, ScopedResourceSelectorRequirement } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import type { Gates } from "../../release/gates.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkResourceAmount, type ResourceList, resourceNameFault, roundResources } from "../checks/resources.ts";
import { checkName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus } from "../define-status.ts";

const POD_RESOURCES = ["pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];

/** The standard resources that a quota of each scope can limit. */
const SCOPES = new Map([
  ["BestEffort", ["pods"]],
  ["NotBestEffort", POD_RESOURCES],
  ["Terminating", POD_RESOURCES],
  ["NotTerminating", POD_RESOURCES],
  ["PriorityClass", POD_RESOURCES],
  ["CrossNamespacePodAffinity", POD_RESOURCES],
  ["VolumeAttributesClass", ["persistentvolumeclaims", "requests.storage"]],
]);

const quotaStatus = defineStatus<Kinds["v1/ResourceQuota"]>({
  checkUpdate({ status }, _, errors) {
    errors.at("status.hard", status?.hard, checkAmounts);
    errors.at("status.used", status?.used, checkAmounts);
  },
});

export const resourceQuota = defineKind<Kinds["v1/ResourceQuota"]>({
  name: dnsSubdomainFault,
  status: {},
  subresources: { status: quotaStatus },

  defaults({ spec, status }) {
    for (const list of [spec.hard, status?.hard, status?.used]) roundResources(list);
  },

  check({ spec }, errors, { server }) {
    errors.at("spec.hard", spec.hard, checkAmounts);
    errors.at("spec.scopes", spec.scopes, (scopes) => checkScopes(scopes, "", spec, server.gates, errors));
    // The server leaves the index out of these paths.
    errors.at("spec.scopeSelector.matchExpressions", spec.scopeSelector?.matchExpressions, (expressions) => {
      const scopes = expressions.map(({ scopeName }) => scopeName);
      checkScopes(scopes, "scopeName", spec, server.gates, errors);
      for (const expression of expressions) checkExpression(expression, errors);
    });
  },

  checkUpdate({ spec }, old, errors) {
    checkImmutable("spec.scopes", [...new Set(spec.scopes)].sort(), [...new Set(old.spec.scopes)].sort(), errors);
  },

  warnings({ spec: { hard = {} } }, advice, { old, server }) {
    if (old || !server.gates.warnsOfQuotaRequests) return;
    for (const resource of ["cpu", "memory", "ephemeral-storage"]) {
      // A bare "cpu" or "memory" means requests.
      const name =
        `requests.${resource}` in hard || resource === "ephemeral-storage" ? `requests.${resource}` : resource;
      const limit = hard[`limits.${resource}`];
      if (limit && quantityOf(hard[name]).compare(quantityOf(limit)) > 0) {
        advice.warn(`spec.hard[${name}]`, `it is more than limits.${resource}, so it can never be used in full`);
      }
    }
  },
});

function checkAmounts(amounts: ResourceList, errors: FieldErrors): void {
  for (const [name, amount] of Object.entries(amounts)) {
    checkName(`[${name}]`, name, quotaResourceFault, errors);
    checkResourceAmount(`[${name}]`, name, amount, errors);
  }
}

function quotaResourceFault(name: string): string | undefined {
  return name === "storage" ? 'expected "requests.storage"' : resourceNameFault(name);
}

function checkScopes(
  scopes: string[],
  field: string,
  spec: ResourceQuotaSpec,
  gates: Gates,
  errors: FieldErrors,
): void {
  const standard = Object.keys(spec.hard ?? {}).filter(isStandard);
  const distinct = new Set(scopes);
  for (const scope of distinct) {
    const resources =
      scope === "VolumeAttributesClass" && !gates.hasVolumeAttributesQuotaScope ? undefined : SCOPES.get(scope);
    const stray = resources && standard.find((name) => !resources.includes(name));
    if (!resources) errors.invalid(field, scope, `expected one of ${[...SCOPES.keys()].join(", ")}`);
    else if (stray) errors.invalid("", scope, `this scope cannot limit ${stray}, only ${resources.join(", ")}`);
    if (resources && distinct.has(`Not${scope}`)) errors.invalid("", scope, `no Pod is both ${scope} and Not${scope}`);
  }
}

function isStandard(name: string): boolean {
  return /^(?:requests\.)?hugepages-/.test(name) || (!name.includes("/") && !quotaResourceFault(name));
}

function checkExpression(
  { scopeName, operator, values }: ScopedResourceSelectorRequirement,
  errors: FieldErrors,
): void {
  if (SCOPES.has(scopeName) && !scopeName.endsWith("Class") && operator !== "Exists") {
    errors.invalid("operator", operator, `the scope ${scopeName} takes only Exists`);
  }
  if (operator === "In" || operator === "NotIn") {
    if (!values) errors.required("values", `${operator} needs at least one value`);
  } else if (operator === "Exists" || operator === "DoesNotExist") {
    if (values) errors.invalid("values", undefined, `${operator} takes no values`);
  } else errors.invalid("operator", operator, "expected In, NotIn, Exists or DoesNotExist");
}
