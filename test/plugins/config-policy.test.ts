import { expect, test } from "vitest";
import { configPolicy } from "../../src/plugins/index.ts";
import { ALLOWED, crd, denied, objectOf, review } from "./objects.ts";

const API_VERSION = "policy.open-cluster-management.io/v1";
const NO_TEMPLATES = { "policy.open-cluster-management.io/disable-templates": "T" };
const WIDGET = "example.com/v1/Widget";
const widgetSpec = {
  type: "object",
  required: ["size"],
  properties: {
    size: { type: "integer", minimum: 1 },
    extra: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  },
};
const resources = [crd(WIDGET, { schema: { properties: { spec: widgetSpec } } })];

const check = (object, options) => review("/validate", object, { resources, plugins: [configPolicy(options)] });
const policy = (spec, annotations) =>
  objectOf(`${API_VERSION}/ConfigurationPolicy`, "baseline", { metadata: { annotations }, spec });
const deployment = (spec, metadata) => objectOf("apps/v1/Deployment", "web", { metadata, spec });
const entries = (objectDefinition, complianceType = "musthave") => ({
  "object-templates": [{ complianceType, objectDefinition }],
});
const refused = (path) => denied(path, 422);
const CLEAN = { allowed: true };
const at = (path) => refused(`spec.object-templates[0].objectDefinition${path}:`);

test.each([
  {
    name: "a partial object",
    definition: deployment({ replicas: -3, strategy: { type: "NoSuchEnum" }, selector: null }),
    want: CLEAN,
  },
  { name: "a status", definition: { apiVersion: "v1", kind: "Pod", status: { phase: "Running" } }, want: CLEAN },
  {
    name: "either spelling",
    definition: objectOf("v1/ResourceQuota", "q", { spec: { hard: { cpu: 1, pods: "1" } } }),
    want: CLEAN,
  },
  {
    name: "a misspelt field",
    definition: deployment({ replicass: 1 }),
    want: refused('replicass: Deployment has no such field (did you mean "replicas"?)'),
  },
  { name: "a field in the wrong case", definition: deployment({}, { Labels: {} }), want: at(".metadata.Labels") },
  { name: "a wrong type", definition: deployment({ replicas: "3" }), want: at(".spec.replicas") },
  {
    name: "a template",
    definition: deployment({ replicas: "{{ .n }}", selector: "{{hub .s hub}}", paused: "$ocm_encrypted:x" }),
    want: CLEAN,
  },
  {
    name: "a template under an unknown key",
    definition: deployment({ replicass: "{{ .n }}" }),
    want: at(".spec.replicass"),
  },
  {
    name: "a disabled template",
    definition: deployment({ replicas: "{{ .n }}" }),
    annotations: NO_TEMPLATES,
    want: at(".spec.replicas"),
  },
  { name: "no apiVersion", definition: { kind: "Pod" }, want: at(".apiVersion") },
  { name: "no definition", definition: undefined, want: at("") },
  {
    name: "a custom resource",
    definition: objectOf(WIDGET, "w", { spec: { size: 0, extra: { any: 1 } } }),
    want: CLEAN,
  },
  {
    name: "a custom resource's unknown field",
    definition: objectOf(WIDGET, "w", { spec: { colour: 1 } }),
    want: at(".spec.colour"),
  },
  {
    name: "a custom resource's unknown metadata",
    definition: objectOf(WIDGET, "w", { metadata: { lables: {} } }),
    want: at(".metadata.lables"),
  },
  {
    name: "a nameless mustnothave",
    type: "mustnothave",
    definition: { apiVersion: "v1", kind: "Pod", spek: {} },
    want: at(".spek"),
  },
  {
    name: "a named mustnothave without a kind",
    type: "mustnothave",
    definition: { apiVersion: "v1", metadata: { name: "a" } },
    want: at(".kind"),
  },
])("$name", async ({ definition, type, annotations, want }) => {
  const response = await check(policy(entries(definition, type), annotations));
  expect(response).toMatchObject(want);
  expect(response.warnings).toBeUndefined();
});

test.each([
  {
    name: "an unknown kind",
    spec: entries(objectOf("example.com/v9/Widget", "w", { any: 1 })),
    text: "no schema is known",
  },
  {
    name: "a named mustnothave",
    spec: entries(deployment({ replicass: 1, paused: "no" }), "MustNotHave"),
    text: "spec.replicass",
  },
])("$name gets a warning", async ({ spec, text }) => {
  expect(await check(policy(spec))).toMatchObject({ allowed: true, warnings: [expect.stringContaining(text)] });
});

const raw = (text) => ({ "object-templates-raw": text });
const rawEntry = (field) =>
  `- complianceType: musthave\n  objectDefinition: { apiVersion: v1, kind: ConfigMap, ${field} }`;

test.each([
  { name: "neither field", spec: {}, want: refused("object-templates and object-templates-raw") },
  { name: "both fields", spec: { "object-templates": [], ...raw("[]") }, want: refused("not both") },
  { name: "raw entries", spec: raw(rawEntry("data: {}")), want: ALLOWED },
  {
    name: "a raw misspelling",
    spec: raw(rawEntry("dataa: {}")),
    want: refused("spec.object-templates-raw[0].objectDefinition.dataa"),
  },
  { name: "a raw map", spec: raw("a: b"), want: refused("a YAML list") },
  { name: "raw text that is not YAML", spec: raw("- [a"), want: refused("is not valid YAML") },
  { name: "a raw template", spec: raw("{{ range .x }} - [ {{ end }}"), want: ALLOWED },
  {
    name: "a disabled raw template",
    spec: raw(rawEntry('immutable: "{{ .x }}"')),
    annotations: NO_TEMPLATES,
    want: refused(".immutable"),
  },
])("$name", async ({ spec, annotations, want }) => {
  expect(await check(policy(spec, annotations))).toMatchObject(want);
});

test("a Policy's ConfigurationPolicies are checked, and its other kinds are not", async () => {
  const wrapped = [
    objectOf(`${API_VERSION}/CertificatePolicy`, "other", { spec: {} }),
    policy(entries(deployment({ replicass: 1 }))),
  ];
  const spec = { "policy-templates": wrapped.map((objectDefinition) => ({ objectDefinition })) };

  const { status } = await check(objectOf(`${API_VERSION}/Policy`, "all", { spec }));

  expect(status.details.causes.map(({ field }) => field)).toEqual([
    "spec.policy-templates[1].objectDefinition.spec.object-templates[0].objectDefinition.spec.replicass",
  ]);
});

test.each([
  { templates: false, want: refused("spec.manifests[1].spec.replicas:") },
  { templates: true, want: ALLOWED },
])("a user's own kind with templates $templates", async ({ templates, want }) => {
  const embedded = [{ kind: "example.com/*/Bundle", paths: ["spec.manifests[*]", "spec.optional"], templates }];
  const bundle = objectOf("example.com/v1/Bundle", "b", {
    spec: { manifests: [deployment({}), deployment({ replicas: "{{ .n }}" })] },
  });
  expect(await check(bundle, { embedded })).toMatchObject(want);
});
