import { describe } from "vitest";
import { deployment, pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(pod)
  .with({ "metadata.labels": { app: "web", hash: "1" } })
  .at("spec");
const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
const sameHash = { key: "hash", operator: "In", values: ["1"] };

describe("node affinity", () => {
  const affinity = spec.at(".affinity.nodeAffinity");
  const terms = affinity.at(`.${REQUIRED}.nodeSelectorTerms`);
  const expression = terms.with({ "[0].matchExpressions": [sameHash] }).at("[0].matchExpressions[0]");
  spec.refuses("a malformed nodeSelector", { ".nodeSelector.disk": "a b" }, ".nodeSelector Invalid");
  terms.refuses("no terms", { "": [] }, " Required");
  terms.admits("an empty term", { "": [{}] });
  terms.refuses("a field other than the name", { "[0].matchFields": [sameHash] }, "[0].matchFields[0].key Invalid");
  expression.refuses("In without values", { ".values": [] }, ".values Required");
  expression.refuses("Exists with values", { ".operator": "Exists" }, ".values Forbidden");
  expression.refuses("Gt with two values", { ".operator": "Gt", ".values": ["1", "2"] }, ".values Required");
  expression.admits("Gt with a word", { ".operator": "Gt", ".values": ["a"] });
  expression.until(32).admits("a value that no label can have", { ".values": ["a b"] });
  expression.since(33).refuses("a value that no label can have", { ".values": ["a b"] }, ".values[0] Invalid");
  affinity.admits("such a value in a preference", {
    [`.${PREFERRED}`]: [{ weight: 1, preference: { matchExpressions: [{ ...sameHash, values: ["a b"] }] } }],
  });
  affinity.refuses("a weight of 101", { [`.${PREFERRED}[0].weight`]: 101 }, `.${PREFERRED}[0].weight Invalid`);
});

describe("pod affinity", () => {
  const term = spec
    .at(`.affinity.podAntiAffinity.${REQUIRED}[0]`)
    .with({ "": { topologyKey: "zone", labelSelector: {} } });
  term.refuses("no topologyKey", { ".topologyKey": "" }, ".topologyKey Required", ".topologyKey Invalid");
  term.refuses("a malformed namespace", { ".namespaces": ["A"] }, ".namespace Invalid");
  term.refuses(
    "an unknown operator",
    { ".labelSelector.matchExpressions": [{ key: "a", operator: "Gt" }] },
    ".labelSelector.matchExpressions[0].operator Invalid",
  );
  term.admits(
    "label keys, and merges them",
    { ".matchLabelKeys": ["hash", "absent"], ".mismatchLabelKeys": ["app"] },
    { ".labelSelector.matchExpressions": [sameHash, { key: "app", operator: "NotIn", values: ["web"] }] },
  );
  term.refuses(
    "label keys without a selector",
    { ".labelSelector": undefined, ".matchLabelKeys": ["hash"] },
    ".matchLabelKeys Forbidden",
  );
  term.refuses(
    "a key that the selector has",
    { ".labelSelector.matchLabels.hash": "1", ".matchLabelKeys": ["hash"] },
    "[0] Invalid",
  );
  term.refuses(
    "a key in both lists",
    { ".matchLabelKeys": ["a"], ".mismatchLabelKeys": ["a"] },
    ".matchLabelKeys[0] Invalid",
  );
});

describe("topology spread", () => {
  const zones = { maxSkew: 1, topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule", labelSelector: {} };
  const spread = spec.at(".topologySpreadConstraints[0]").with({ "": zones });
  spread.refuses("no skew", { ".maxSkew": 0 }, ".maxSkew Invalid");
  spread.refuses("no topologyKey", { ".topologyKey": "" }, ".topologyKey Required");
  spread.refuses("no action", { ".whenUnsatisfiable": "" }, ".whenUnsatisfiable NotSupported");
  spread.refuses(
    "minDomains with ScheduleAnyway",
    { ".minDomains": 1, ".whenUnsatisfiable": "ScheduleAnyway" },
    ".minDomains Invalid",
  );
  spread.refuses("an unknown policy", { ".nodeTaintsPolicy": "Skip" }, ".nodeTaintsPolicy NotSupported");
  spread.refuses(
    "one constraint twice",
    { "spec.topologySpreadConstraints[1]": zones },
    ".{topologyKey, whenUnsatisfiable} Duplicate",
  );
  spread.refuses(
    "a malformed selector",
    { ".labelSelector.matchLabels.a": "a b" },
    ".labelSelector.matchLabels Invalid",
  );
  spread
    .until(33)
    .admits("label keys, and leaves the selector", { ".matchLabelKeys": ["hash"] }, { ".labelSelector": {} });
  spread
    .since(34)
    .admits(
      "label keys, and merges them",
      { ".matchLabelKeys": ["hash"] },
      { ".labelSelector.matchExpressions": [sameHash] },
    );

  const keyed = { ...zones, matchLabelKeys: ["hash"], labelSelector: { matchExpressions: [sameHash] } };
  const template = writesOf(deployment).at("spec.template.spec.topologySpreadConstraints[0]");
  template.until(33).refuses("a template's key that the selector has", { "": keyed }, ".matchLabelKeys[0] Invalid");
  template.since(34).admits("a template's key that the selector has", { "": keyed });
});

describe("tolerations", () => {
  const toleration = spec.at(".tolerations[0]").with({ ".key": "spot" });
  toleration.admits("every taint", { "": { operator: "Exists" } });
  toleration.refuses("Equal without a key", { ".key": "" }, ".operator Invalid");
  toleration.refuses("Exists with a value", { ".operator": "Exists", ".value": "a" }, ".operator Invalid");
  toleration.refuses("a malformed value", { ".value": "a b" }, ".operator Invalid");
  toleration.refuses("an unknown operator", { ".operator": "In" }, ".operator NotSupported");
  toleration.refuses("an unknown effect", { ".effect": "Evict" }, ".effect NotSupported");
  toleration.refuses("seconds without NoExecute", { ".tolerationSeconds": 1 }, ".effect Invalid");
});

describe("gates", () => {
  const gated = spec.with({ ".schedulingGates": [{ name: "a" }] });
  gated.admits(
    "one, and says so in the status",
    {},
    { "status.conditions[0].reason": "SchedulingGated", "status.conditions[0].lastProbeTime": null },
  );
  gated.refuses("one twice", { ".schedulingGates[1].name": "a" }, ".schedulingGates[1] Duplicate");
  gated.refuses("one beside a nodeName", { ".nodeName": "a" }, ".nodeName Forbidden");
  spec.refuses(
    "a malformed readiness gate",
    { ".readinessGates[0].conditionType": "a b" },
    ".readinessGates[0].conditionType Invalid",
  );
});
