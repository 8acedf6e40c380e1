import { stringifyYaml } from "../../../src/kube/yaml.ts";
import { postern } from "../../support/cli.ts";

export const yaml = (...objects) =>
  objects
    .flat()
    .map((object) => stringifyYaml(object))
    .join("---\n");

export const object = (apiVersion, kind, name, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});

export const configMap = (name, data = {}, metadata = {}) => object("v1", "ConfigMap", name, { data }, metadata);

export const pod = (name, spec = {}, metadata = {}) =>
  object("v1", "Pod", name, { spec: { containers: [{ name: "web", image: "web:1" }], ...spec } }, metadata);

export const widget = (name, spec = {}) => object("example.com/v1", "Widget", name, { spec });

export function widgetDefinition(size = { type: "integer", maximum: 5 }) {
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties: { size } } } };
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", {
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
}

function matching(resource) {
  return {
    resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: [resource], operations: ["CREATE", "UPDATE"] }],
  };
}

/** A validating policy and its binding. */
export function policy(name, resource, validation, { spec = {}, binding = {} } = {}) {
  const version = "admissionregistration.k8s.io/v1";
  const validations = [validation].flat();
  return [
    object(version, "ValidatingAdmissionPolicy", name, {
      spec: { matchConstraints: matching(resource), validations, ...spec },
    }),
    object(version, "ValidatingAdmissionPolicyBinding", name, {
      spec: { policyName: name, validationActions: ["Deny"], ...binding },
    }),
  ];
}

/** A mutating policy and its binding. `patch` is the fields of one JSONPatch, in CEL. */
export function mutator(name, resource, patch) {
  const version = "admissionregistration.k8s.io/v1beta1";
  const mutations = [{ patchType: "JSONPatch", jsonPatch: { expression: `[JSONPatch{${patch}}]` } }];
  return [
    object(version, "MutatingAdmissionPolicy", name, {
      spec: { matchConstraints: matching(resource), reinvocationPolicy: "Never", mutations },
    }),
    object(version, "MutatingAdmissionPolicyBinding", name, { spec: { policyName: name } }),
  ];
}

export const ADD_TEAM = "op: 'add', path: '/metadata/labels', value: {'team': 'unowned'}";

/** Runs a command with `--output json`. `verdicts` reads as `name: verdict`, and `findings` are those of all results. */
export async function reportOf(args, options) {
  const run = await postern([...args, "--output", "json"], options);
  if (!run.stdout) throw new Error(run.stderr);
  const { results, summary } = JSON.parse(run.stdout);
  const verdicts = results.map(({ object, file, verdict }) => `${object?.name ?? file ?? object.kind}: ${verdict}`);
  return { ...run, results, summary, verdicts, findings: results.flatMap(({ findings }) => findings) };
}

export function kubeconfigFor(server) {
  return {
    "current-context": "test",
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    clusters: [{ name: "test", cluster: { server } }],
    users: [{ name: "test", user: {} }],
  };
}
