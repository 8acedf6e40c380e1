import { dns1035LabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

type Migration = ObjectHeader & { spec: { resource: { group?: string; resource?: string } } };

export const storageVersionMigration = defineKind<Migration>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: {},

  check(
    {
      spec: {
        resource: { group, resource },
      },
    },
    errors,
  ) {
    checkRequiredName("spec.resource.resource", resource, dns1035LabelFault, errors);
    if (group) checkName("spec.resource.group", group, dnsSubdomainFault, errors);
  },

  checkUpdate: ({ spec }, old, errors) => checkImmutable("spec", spec, old.spec, errors),
});
