import { BINDINGS, ROLES } from "../../../schemas/default-roles.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { sealed } from "../storage/sealed.ts";
import type { Storage } from "../storage/storage.ts";
import { RBAC } from "./rbac.ts";
import type { Rule } from "./rules.ts";

let shared: (readonly [resource: string, object: KubeObject])[] | undefined;

/** The roles and bindings that an API server starts with. All clusters share these objects until they change one. */
export function addDefaultRoles(storage: Storage): void {
  shared ??= [
    ...ROLES.map(({ rules, ...role }) => ({ ...role, rules: rules.map(ruleOf) })),
    ...BINDINGS.map(({ role, subjects, ...binding }) => ({
      ...binding,
      ...(subjects.length > 0 && { subjects: subjects.map(subjectOf) }),
      roleRef: { apiGroup: RBAC, kind: binding.namespace ? "Role" : "ClusterRole", name: role },
    })),
  ].map(objectOf);
  for (const [resource, object] of shared) storage.preload(resource, object);
}

function objectOf(entry: { name: string; namespace?: string; labels?: string[] }, index: number): [string, KubeObject] {
  const { name, namespace, labels = [], ...rest } = entry;
  const kind = `${namespace ? "" : "Cluster"}Role${"roleRef" in entry ? "Binding" : ""}`;
  const metadata = {
    name,
    ...(namespace && { namespace }),
    uid: `00000000-0000-4000-8000-${String(index).padStart(12, "0")}`,
    creationTimestamp: "2000-01-01T00:00:00Z",
    labels: {
      "kubernetes.io/bootstrapping": "rbac-defaults",
      ...Object.fromEntries(labels.map((key) => [key, "true"])),
    },
    annotations: { "rbac.authorization.kubernetes.io/autoupdate": "true" },
  };
  return [`${kind.toLowerCase()}s.${RBAC}`, sealed({ apiVersion: `${RBAC}/v1`, kind, metadata, ...rest }, 1)];
}

/** Verbs and URLs, or else verbs, groups, resources and maybe names. */
function ruleOf(lists: readonly string[]): Rule {
  const [verbs = [], targets, resources, resourceNames] = lists.map((list) => list.split(","));
  if (!resources) return { verbs, nonResourceURLs: targets };
  return { verbs, apiGroups: targets, resources, ...(resourceNames && { resourceNames }) };
}

function subjectOf(text: string): object {
  const [kind, name, namespace] = text.split(" ");
  return namespace ? { kind, name, namespace } : { kind, apiGroup: RBAC, name };
}
