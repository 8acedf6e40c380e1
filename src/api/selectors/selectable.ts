import type { KubeObject } from "../../kube/objects.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { type SelectableFields, textAt } from "./fields.ts";

const REFERENCE = ["apiVersion", "fieldPath", "kind", "name", "namespace", "resourceVersion", "uid"];
const WITHOUT_NAMESPACE = [
  "certificatesigningrequests",
  "clustertrustbundles",
  "namespaces",
  "nodes",
  "resourceslices",
];

/** What a field selector can match besides the name and the namespace, read from an object of the kind's version. */
export function selectableFieldsOf(kind: KindSchema): SelectableFields {
  const hasNamespace = kind.custom ? kind.namespaced : !WITHOUT_NAMESPACE.includes(kind.resource);
  return { ...plain("metadata.name"), ...(hasNamespace && plain("metadata.namespace")), ...ownFields(kind) };
}

function ownFields({ definition, group, resource }: KindSchema): SelectableFields {
  if (definition) return plain(...(definition.selectableFields ?? []).map(({ jsonPath }) => jsonPath.slice(1)));
  switch (resource) {
    case "certificatesigningrequests":
    case "clustertrustbundles":
      return plain("spec.signerName");
    case "events":
      if (group) return plain("reason", "reportingController", "type", ...REFERENCE.map((name) => `regarding.${name}`));
      return {
        ...plain("reason", "reportingComponent", "type", ...REFERENCE.map((name) => `involvedObject.${name}`)),
        source: (event: KubeObject) => textAt("source.component")(event) || textAt("reportingComponent")(event),
      };
    case "jobs":
      return { "status.successful": textAt("status.succeeded", "0") };
    case "namespaces":
      return plain("status.phase");
    case "nodes":
      return { "spec.unschedulable": textAt("spec.unschedulable", "false") };
    case "podcertificaterequests":
      return plain("spec.signerName", "spec.podName", "spec.nodeName");
    case "pods":
      return {
        ...plain("spec.nodeName", "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName"),
        ...plain("status.phase", "status.podIP", "status.nominatedNodeName"),
        "spec.host": textAt("spec.nodeName"),
        "spec.hostNetwork": textAt("spec.hostNetwork", "false"),
        // The server takes this field, but never has a value for it.
        "status.podIPs": () => "",
      };
    case "replicationcontrollers":
      return { "status.replicas": textAt("status.replicas", "0") };
    case "resourceslices":
      return plain("spec.nodeName", "spec.driver");
    case "secrets":
      return plain("type");
    case "services":
      return plain("spec.clusterIP", "spec.type");
    default:
      return {};
  }
}

function plain(...paths: string[]): SelectableFields {
  return Object.fromEntries(paths.map((path) => [path, textAt(path)]));
}
