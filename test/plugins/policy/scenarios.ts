// Each scenario is run by the unit tests, and by a real API server in the end-to-end tests, against the same `want`.
import {
  apply,
  configMap,
  jsonPatch,
  mutatingPolicy,
  namespace,
  pod,
  resourceRule,
  validatingPolicy,
} from "../../support/objects.ts";

export const SHARED = [
  namespace("tiered", { tier: "prod" }),
  configMap({ most: "1" }, { name: "low", namespace: "default", labels: { limit: "yes" } }),
  configMap({ most: "9" }, { name: "high", namespace: "default", labels: { limit: "yes" } }),
];

export const SCENARIOS: { name: string; resources: any[]; object: any; want: any; needsServerSteps?: boolean }[] = [];

const paramKind = { apiVersion: "v1", kind: "ConfigMap" };
const paramRef = (ref) => ({ paramRef: { parameterNotFoundAction: "Deny", ...ref } });
const on = (resource, more = {}) => ({ resourceRules: [resourceRule([resource], more)] });
const checks = (...expressions) => ({ validations: expressions.map((expression) => ({ expression })) });
const says = (messageExpression) => ({ validations: [{ expression: "false", messageExpression }] });
const append = (text) => apply(`Object{data: {"k": object.data.k + ${text}}}`);
const denied = (code, message = "") => ({ allowed: false, code, message });
const data = (fields) => ({ allowed: true, data: fields });

/** Each part is `[validatingPolicy or mutatingPolicy, spec, binding]`. A label keeps the scenarios apart. */
function scenario(name, parts, want, { object = configMap({ k: "v" }), ...more }: any = {}) {
  const id = `s${SCENARIOS.length}`;
  const resources = parts.flatMap(([make, spec, binding], index) => {
    const matchLabels = { scenario: id, ...spec.match?.objectSelector?.matchLabels };
    return make(`${id}-${index}`, { ...spec, match: { ...spec.match, objectSelector: { matchLabels } } }, binding);
  });
  const metadata = { ...object.metadata, labels: { scenario: id } };
  SCENARIOS.push({ name, resources, object: { ...object, metadata }, want, ...more });
}
const validating = (name, spec, want, binding = {}, more = {}) =>
  scenario(name, [[validatingPolicy, spec, binding]], want, more);
const mutating = (name, spec, want, binding = {}, more = {}) =>
  scenario(name, [[mutatingPolicy, spec, binding]], want, more);

validating("a rule that holds", checks("object.data.k == 'v'"), { allowed: true });
validating("a rule that does not", checks("true", "1 > 2"), denied(422, "failed expression: 1 > 2"));
validating(
  "a reason",
  { validations: [{ expression: "false", reason: "Forbidden", message: "not here" }] },
  denied(403, "not here"),
);
validating("an error", checks("object.data.absent == ''"), denied(422, "resulted in error"));
validating(
  "an error under Ignore",
  { ...checks("object.data.absent == ''"), failurePolicy: "Ignore" },
  { allowed: true },
);
validating(
  "a runaway expression",
  checks(`${"[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(7)}true${")".repeat(7)}`),
  denied(422, "resulted in error"),
);
validating("Warn", checks("false", "1 > 2"), { allowed: true, warnings: 2 }, { validationActions: ["Warn", "Audit"] });
validating(
  "a message of two lines",
  { validations: [{ expression: "false", message: "plain", messageExpression: "'a\\nb'" }] },
  denied(422, "plain"),
);
validating(
  "variables are lazy",
  {
    variables: [
      { name: "bad", expression: "1 / 0" },
      { name: "k", expression: "object.data.k" },
    ],
    ...checks("variables.k == 'v'"),
  },
  { allowed: true },
);
validating(
  "a false condition outweighs one that fails",
  {
    matchConditions: [
      { name: "a", expression: "object.absent == 1" },
      { name: "b", expression: "false" },
    ],
    ...checks("false"),
  },
  { allowed: true },
);
validating(
  "a condition has no namespaceObject",
  { matchConditions: [{ name: "a", expression: "namespaceObject == null" }], ...checks("false") },
  denied(422),
);
validating(
  "a failing audit annotation",
  { auditAnnotations: [{ key: "a", valueExpression: "string(object.absent)" }] },
  denied(422),
  { validationActions: ["Audit"] },
);
validating(
  "the request",
  says("[request.operation, request.name, string(request.options.kind), string(has(request.subResource))].join(' ')"),
  denied(422, "CREATE settings CreateOptions false"),
);
validating(
  "the namespace",
  says("namespaceObject.metadata.labels.tier"),
  denied(422, "prod"),
  {},
  { object: configMap({}, { namespace: "tiered" }) },
);
validating(
  "a binding's namespaceSelector",
  checks("false"),
  { allowed: true },
  { matchResources: { namespaceSelector: { matchLabels: { tier: "prod" } } } },
);
validating(
  "an excluded name",
  {
    match: { excludeResourceRules: [resourceRule(["configmaps"], { resourceNames: ["settings"] })] },
    ...checks("false"),
  },
  { allowed: true },
);
validating(
  "a version that is not served",
  { match: on("configmaps", { apiVersions: ["v9"] }), ...checks("false") },
  { allowed: true },
);
validating(
  "every selected param",
  { paramKind, ...checks("int(params.data.most) > 5") },
  denied(422),
  paramRef({ selector: { matchLabels: { limit: "yes" } } }),
);
validating(
  "a missing param, even under Warn",
  { paramKind, ...checks("true") },
  denied(422, "failed to configure binding"),
  { ...paramRef({ name: "absent" }), validationActions: ["Warn"] },
);
validating(
  "a missing param that is allowed",
  { paramKind, ...checks("false") },
  { allowed: true },
  paramRef({ name: "absent", parameterNotFoundAction: "Allow" }),
);

const autoscaler = {
  apiVersion: "autoscaling/v1",
  kind: "HorizontalPodAutoscaler",
  metadata: { name: "web" },
  spec: {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    maxReplicas: 3,
    targetCPUUtilizationPercentage: 60,
  },
};
const onV2 = on("horizontalpodautoscalers", { apiVersions: ["v2"] });
validating(
  "an equivalent version is converted",
  {
    match: onV2,
    ...says("object.apiVersion + ' ' + string(object.spec.metrics[0].resource.target.averageUtilization)"),
  },
  denied(422, "autoscaling/v2 60"),
  {},
  { object: autoscaler },
);
validating(
  "an exact version is not",
  { match: { ...onV2, matchPolicy: "Exact" }, ...checks("false") },
  { allowed: true },
  {},
  { object: autoscaler },
);

mutating("mutations run in order", { mutations: [append("'1'"), append("'2'")] }, data({ k: "v12" }));
mutating(
  "variables see each change",
  {
    variables: [{ name: "k", expression: "object.data.k" }],
    mutations: [append("variables.k"), append("variables.k")],
  },
  data({ k: "vvvv" }),
);
mutating(
  "a param",
  { paramKind, mutations: [append("params.data.most")] },
  data({ k: "v9" }),
  paramRef({ name: "high" }),
);
mutating(
  "IfNeeded alone runs twice",
  { reinvocationPolicy: "IfNeeded", mutations: [append("'x'")] },
  data({ k: "vxx" }),
);
mutating("an error", { mutations: [append("object.absent")] }, denied(403, "resulted in error"));
mutating(
  "an error under Ignore spares the others",
  { failurePolicy: "Ignore", mutations: [append("'1'"), append("object.absent"), append("'3'")] },
  data({ k: "v13" }),
);
mutating(
  "a failed test",
  {
    mutations: [
      jsonPatch(`[JSONPatch{op: "remove", path: "/data/k"}, JSONPatch{op: "test", path: "/kind", value: "Pod"}]`),
    ],
  },
  data({ k: "v" }),
);
mutating(
  "a key that Object has",
  { mutations: [jsonPatch(`[JSONPatch{op: "move", from: "/data/k", path: "/data/constructor"}]`)] },
  data({ constructor: "v" }),
);
mutating(
  "a patch without its parent",
  { mutations: [jsonPatch(`[JSONPatch{op: "add", path: "/binaryData/k", value: ""}]`)] },
  denied(403),
);
mutating(
  "a patch of the wrong type, even under Ignore",
  { failurePolicy: "Ignore", mutations: [jsonPatch(`[JSONPatch{op: "add", path: "/data/n", value: 1}]`)] },
  denied(500),
  {},
  { needsServerSteps: true },
);
mutating(
  "an atomic list",
  {
    match: on("pods"),
    mutations: [apply(`Object{spec: Object.spec{tolerations: [Object.spec.tolerations{operator: "Exists"}]}}`)],
  },
  denied(403),
  {},
  { object: pod() },
);

const onPods = (spec) => ({ match: on("pods"), mutations: [apply(`Object{spec: Object.spec{${spec}}}`)] });
for (const [name, spec] of Object.entries({
  "null in an initialiser": "nodeSelector: null",
  "null in a map": `nodeSelector: {"a": null}`,
  "a map in a list": `containers: [{"name": "web", "image": "other"}]`,
  "a map in a map": `securityContext: {"seccompProfile": {"type": "RuntimeDefault"}}`,
  "a uint": "activeDeadlineSeconds: 5u",
  "a duration": `hostname: duration("1s")`,
})) {
  mutating(name, onPods(spec), denied(403), {}, { object: pod() });
}
mutating(
  "a map in place of an initialiser",
  onPods(`securityContext: {"runAsUser": 5}`),
  { allowed: true },
  {},
  { object: pod() },
);
mutating(
  "maps from the object in a list",
  onPods("containers: object.spec.containers"),
  { allowed: true },
  {},
  { object: pod() },
);
mutating(
  "an object with a repeated key",
  onPods(`hostname: "web"`),
  denied(403),
  {},
  { object: pod({ imagePullSecrets: [{ name: "a" }, { name: "a" }] }), needsServerSteps: true },
);
mutating(
  "an absent key is not null",
  {
    mutations: [
      jsonPatch(`[JSONPatch{op: "test", path: "/data/a", value: null}, JSONPatch{op: "remove", path: "/data/k"}]`),
    ],
  },
  data({ k: "v" }),
);
mutating(
  "a copy without a source",
  { mutations: [jsonPatch(`[JSONPatch{op: "copy", path: "/data/a"}]`)] },
  denied(403),
);
mutating(
  "the second pass evaluates conditions again",
  {
    matchConditions: [{ name: "k", expression: "object.data.k == 'v'" }],
    mutations: [jsonPatch(`[JSONPatch{op: "remove", path: "/data/k"}]`)],
  },
  denied(403, "resulted in error"),
);
mutating(
  "but runs no Never policy",
  { matchConditions: [{ name: "always", expression: "true" }], mutations: [append("'x'")] },
  data({ k: "vx" }),
);
mutating(
  "the second pass selects by the new labels",
  {
    reinvocationPolicy: "IfNeeded",
    mutations: [append("'x'"), jsonPatch(`[JSONPatch{op: "remove", path: "/metadata/labels"}]`)],
  },
  data({ k: "vx" }),
);

const label = [mutatingPolicy, { mutations: [apply(`Object{metadata: Object.metadata{labels: {"late": "yes"}}}`)] }];
scenario(
  "a label that one policy adds brings in no other",
  [
    label,
    [
      mutatingPolicy,
      {
        reinvocationPolicy: "IfNeeded",
        match: { objectSelector: { matchLabels: { late: "yes" } } },
        mutations: [append("'x'")],
      },
    ],
  ],
  data({ k: "v" }),
);
scenario("validation sees the mutation", [[validatingPolicy, checks("object.metadata.labels.late == 'yes'")], label], {
  allowed: true,
});
scenario(
  "a warning survives another policy's denial",
  [
    [validatingPolicy, checks("false")],
    [validatingPolicy, checks("false"), { validationActions: ["Warn"] }],
  ],
  { ...denied(422), warnings: 1 },
);

/** An answer in the shape of `want`. */
export function summary({ allowed, object, status, warnings }, want) {
  return {
    allowed,
    ...(!allowed && {
      code: status.code,
      message: status.message.includes(want.message) ? want.message : status.message,
    }),
    ...(want.data && { data: object?.data }),
    ...(warnings.length > 0 && { warnings: warnings.length }),
  };
}
