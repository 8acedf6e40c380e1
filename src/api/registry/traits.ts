import type { KindSchema } from "../../schema/schemas.ts";

export const DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io";

/** A resource's key in storage, which all of its versions share. For a custom one it is the name of its CRD. */
export function storageKeyOf({ group, resource }: { readonly group: string; readonly resource: string }): string {
  return group === "" || (group === "events.k8s.io" && resource === "events") ? resource : `${resource}.${group}`;
}

/** The built-in resources that have a trait, by their names or by their groups. */
const TRAITS = {
  /** A PUT of a name that is not there creates it. */
  createsOnUpdate: [
    "endpoints",
    "events",
    "limitranges",
    "services",
    "coordination.k8s.io",
    "node.k8s.io",
    "rbac.authorization.k8s.io",
  ],
  /** An update must name the resource version that it replaces, as that of a custom resource must. */
  needsVersion: [
    "clustertrustbundles",
    "csidrivers",
    "csinodes",
    "csistoragecapacities",
    "podcertificaterequests",
    "poddisruptionbudgets",
    "volumeattachments",
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "coordination.k8s.io",
    "node.k8s.io",
  ],
  /** A DELETE answers with the object that is gone, instead of a Status. */
  returnsDeleted: [
    "csidrivers",
    "csinodes",
    "namespaces",
    "persistentvolumeclaims",
    "persistentvolumes",
    "pods",
    "podtemplates",
    "resourcequotas",
    "serviceaccounts",
    "services",
    "storageclasses",
    "volumeattachments",
    "volumeattributesclasses",
    "resource.k8s.io",
  ],
  /** A DELETE that names no propagation policy leaves the dependents. */
  orphansByDefault: ["jobs", "replicationcontrollers"],
};

export function hasTrait({ custom, group, resource }: KindSchema, trait: keyof typeof TRAITS): boolean {
  return custom ? trait === "needsVersion" : TRAITS[trait].includes(resource) || TRAITS[trait].includes(group);
}
