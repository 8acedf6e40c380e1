import { stringifyYaml } from "../../../src/yaml/write.ts";
import { postern } from "../../support/cli.ts";
import { definitionOf, struct } from "../../support/definitions.ts";
import { jsonPatch, mutatingPolicy, resourceRule, validatingPolicy } from "../../support/objects.ts";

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

export const template = (spec = {}) => ({ metadata: { labels: { app: "a" } }, spec: pod("", spec).spec });

export const deployment = (name, podSpec = {}, spec = {}, metadata = {}) =>
  object(
    "apps/v1",
    "Deployment",
    name,
    { spec: { selector: { matchLabels: { app: "a" } }, template: template(podSpec), ...spec } },
    metadata,
  );

export const service = (name, spec = {}) => object("v1", "Service", name, { spec: { ports: [{ port: 80 }], ...spec } });

export const widget = (name, spec = {}) => object("example.com/v1", "Widget", name, { spec });

export const widgetDefinition = (size = { type: "integer", maximum: 5 }) =>
  definitionOf(struct({ spec: struct({ size }) }));

const matching = (resource) => ({ resourceRules: [resourceRule([resource])] });

/** A validating policy and its binding. */
export function policy(name, resource, validation, { spec = {}, binding = {} } = {}) {
  return validatingPolicy(name, { match: matching(resource), validations: [validation].flat(), ...spec }, binding);
}

/** A mutating policy and its binding. `patch` is the fields of one JSONPatch, in CEL. */
export function mutator(name, resource, patch) {
  return mutatingPolicy(name, { match: matching(resource), mutations: [jsonPatch(`[JSONPatch{${patch}}]`)] });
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
