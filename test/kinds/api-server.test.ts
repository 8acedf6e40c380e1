// The kinds that configure the API server itself.
import { describe } from "vitest";
import { writesOfKind } from "./support/manifest.ts";

const FLOW = "flowcontrol.apiserver.k8s.io";

describe("an APIService", () => {
  const spec = writesOfKind("apiregistration.k8s.io/v1/APIService", {
    metadata: { name: "v1.example.com" },
    spec: { group: "example.com", version: "v1", groupPriorityMinimum: 100, versionPriority: 10 },
  }).at("spec");
  spec.admits("a local one, as available", {}, { "status.conditions[0].reason": "Local" });
  spec.admits(
    "a service, on port 443",
    { ".service": { namespace: "a", name: "b" } },
    { ".service.port": 443, status: {} },
  );
  spec.refuses("a name that is not its version and group", { ".version": "v2" }, "metadata.name Invalid");
  spec.refuses("a CA for no service", { ".caBundle": "eA==" }, ".caBundle Invalid");
});

describe("a FlowSchema", () => {
  const spec = writesOfKind(`${FLOW}/v1/FlowSchema`, { spec: { priorityLevelConfiguration: { name: "low" } } }).at(
    "spec",
  );
  const subjects = [{ kind: "Group", group: { name: "*" } }];
  const rule = spec.with({ ".rules": [{ subjects }] }).at(".rules[0]");
  spec.admits("the least one, with a precedence", {}, { ".matchingPrecedence": 1000 });
  spec.refuses("the first place", { ".matchingPrecedence": 1 }, ".matchingPrecedence Invalid");
  rule.refuses("a rule that matches nothing", {}, " Required");
  rule.refuses(
    "a wildcard inside a URL",
    { ".nonResourceRules": [{ verbs: ["get"], nonResourceURLs: ["/a*"] }] },
    ".nonResourceRules[0].nonResourceURLs[0] Invalid",
  );
});

describe("a PriorityLevelConfiguration", () => {
  const fields = { spec: { type: "Limited", limited: { limitResponse: { type: "Queue", queuing: {} } } } };
  const limited = writesOfKind(`${FLOW}/v1/PriorityLevelConfiguration`, fields).at("spec.limited");
  const beta = writesOfKind(`${FLOW}/v1beta3/PriorityLevelConfiguration`, fields).until(31).at("spec.limited");
  const defaults = {
    ".nominalConcurrencyShares": 30,
    ".limitResponse.queuing": { queues: 64, handSize: 8, queueLengthLimit: 50 },
  };
  limited.admits("the least one, with defaults", {}, defaults);
  beta.admits("the least one in v1beta3, with the same", {}, defaults);
  limited.refuses(
    "a hand larger than the deck",
    { ".limitResponse.queuing.queues": 4 },
    ".limitResponse.queuing.handSize Invalid",
  );
  limited.refuses("queues that reject", { ".limitResponse.type": "Reject" }, ".limitResponse.queuing Forbidden");
});
