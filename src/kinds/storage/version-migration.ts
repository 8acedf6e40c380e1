import type { Condition } from "../../../schemas/types/meta-v1.ts";
import { dns1035LabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkConditions } from "../checks/conditions.ts";
import { checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus, USERS_METADATA } from "../define-status.ts";

type Migration = ObjectHeader & { spec: { resource: { group?: string; resource?: string } } };

type Progress = { resourceVersion?: string; conditions?: Condition[] };

const OUTCOMES = ["Succeeded", "Failed"];

const migrationStatus = defineStatus<Migration & { status?: Progress }>({
  keeps: USERS_METADATA,

  checkUpdate({ status = {} }, { status: old = {} }, errors) {
    const { resourceVersion: version } = status;
    if (version && !/^[1-9]\d*$/.test(version)) errors.invalid("status.resourceVersion", version, "expected a number");
    if (old.resourceVersion) checkImmutable("status.resourceVersion", version, old.resourceVersion, errors);
    errors.at("status.conditions", status.conditions, checkConditions);
    const [outcomes, before] = [outcomesIn(status), outcomesIn(old)];
    if (outcomes.length > 1 || before.some((outcome) => !outcomes.includes(outcome))) {
      errors.invalid("status.conditions", undefined, "a migration succeeds or fails once, and for good");
    }
  },
});

export const storageVersionMigration = defineKind<Migration>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: {},
  subresources: { status: migrationStatus },

  check({ spec }, errors) {
    const { group, resource } = spec.resource;
    checkRequiredName("spec.resource.resource", resource, dns1035LabelFault, errors);
    if (group) checkName("spec.resource.group", group, dnsSubdomainFault, errors);
  },

  checkUpdate: ({ spec }, old, errors) => checkImmutable("spec", spec, old.spec, errors),
});

function outcomesIn({ conditions }: Progress): string[] {
  return OUTCOMES.filter((outcome) => conditions?.some(({ type, status }) => type === outcome && status === "True"));
}
