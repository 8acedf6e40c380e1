import type { Subject } from "../../../schemas/types/rbac-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault, pathSegmentFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkEnum, checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind, type KindDefinition } from "../define-kind.ts";
import { rbacNameFault } from "./roles.ts";

type Binding = Kinds["rbac.authorization.k8s.io/v1/RoleBinding"];

const RBAC_GROUP = "rbac.authorization.k8s.io";

export const roleBinding = defineKind(binding(true));

export const clusterRoleBinding = defineKind(binding(false));

function binding(isNamespaced: boolean): KindDefinition<Binding> {
  return {
    name: rbacNameFault,
    checksNameOnUpdate: true,

    defaults({ roleRef, subjects = [] }) {
      roleRef.apiGroup ||= RBAC_GROUP;
      for (const subject of subjects) if (isUserOrGroup(subject)) subject.apiGroup ||= RBAC_GROUP;
    },

    check({ roleRef, subjects }, errors) {
      checkEnum("roleRef.apiGroup", roleRef.apiGroup, [RBAC_GROUP], errors);
      checkEnum("roleRef.kind", roleRef.kind, isNamespaced ? ["Role", "ClusterRole"] : ["ClusterRole"], errors);
      checkRequiredName("roleRef.name", roleRef.name, pathSegmentFault, errors);
      errors.each("subjects", subjects, (subject) => checkSubject(subject, isNamespaced, errors));
    },

    checkUpdate({ roleRef }, old, errors) {
      checkImmutable("roleRef", roleRef, old.roleRef, errors);
    },
  };
}

function isUserOrGroup({ kind }: Subject): boolean {
  return kind === "User" || kind === "Group";
}

function checkSubject(subject: Subject, isNamespaced: boolean, errors: FieldErrors): void {
  const { apiGroup, kind, name, namespace } = subject;
  if (!name) errors.required("name");
  checkEnum("kind", kind, ["ServiceAccount", "User", "Group"], errors);
  if (isUserOrGroup(subject)) checkEnum("apiGroup", apiGroup, [RBAC_GROUP], errors);
  if (kind !== "ServiceAccount") return;
  if (name) checkName("name", name, dnsSubdomainFault, errors);
  checkEnum("apiGroup", apiGroup, [""], errors);
  if (!isNamespaced && !namespace) errors.required("namespace", "say which namespace the ServiceAccount is in");
}
