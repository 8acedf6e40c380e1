export function pod(spec = {}, metadata = {}): any {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "web", ...metadata },
    spec: { containers: [{ name: "web", image: "images.example/web:1" }], ...spec },
  };
}

export function configMap(data = {}, metadata = {}): any {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings", ...metadata }, data };
}

export function namespace(name, labels = {}): any {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } };
}

export function resourceRule(resources, more = {}) {
  return { apiGroups: ["*"], apiVersions: ["*"], operations: ["CREATE", "UPDATE"], resources, ...more };
}

function policyPair(kind, version, name, { match = {}, ...spec }, binding): any[] {
  const apiVersion = `admissionregistration.k8s.io/${version}`;
  const matchConstraints = { resourceRules: [resourceRule(["configmaps"])], ...match };
  return [
    { apiVersion, kind, metadata: { name }, spec: { matchConstraints, ...spec } },
    { apiVersion, kind: `${kind}Binding`, metadata: { name }, spec: { policyName: name, ...binding } },
  ];
}

/** A policy on ConfigMaps, unless `match` says otherwise, and its binding. */
export function validatingPolicy(name, spec, binding = {}) {
  return policyPair("ValidatingAdmissionPolicy", "v1", name, spec, { validationActions: ["Deny"], ...binding });
}

export function mutatingPolicy(name, spec, binding = {}) {
  return policyPair("MutatingAdmissionPolicy", "v1beta1", name, { reinvocationPolicy: "Never", ...spec }, binding);
}

export const apply = (expression) => ({ patchType: "ApplyConfiguration", applyConfiguration: { expression } });
export const jsonPatch = (expression) => ({ patchType: "JSONPatch", jsonPatch: { expression } });
