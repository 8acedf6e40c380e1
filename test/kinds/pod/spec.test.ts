import { describe } from "vitest";
import { deployment, pod, podTemplate } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(pod).at("spec");
const template = writesOf(deployment).at("spec.template");

describe("a pod spec", () => {
  spec.admits(
    "the least one, with defaults",
    {},
    {
      ".dnsPolicy": "ClusterFirst",
      ".restartPolicy": "Always",
      ".schedulerName": "default-scheduler",
      ".terminationGracePeriodSeconds": 30,
      ".enableServiceLinks": true,
      ".securityContext": {},
    },
  );
  spec.admits(
    "a status, and starts anew",
    { "status.phase": "Running" },
    { status: { phase: "Pending", qosClass: "BestEffort" } },
  );
  spec.until(32).admits("a Pod, without a generation", {}, { "metadata.generation": undefined });
  spec.since(33).admits("a Pod, as generation 1", {}, { "metadata.generation": 1 });
  spec.admits(
    "a negative grace period, as 1",
    { ".terminationGracePeriodSeconds": -5 },
    { ".terminationGracePeriodSeconds": 1 },
  );
  spec.admits("the account's old field", { ".serviceAccount": "a" }, { ".serviceAccountName": "a" });
  spec.admits(
    "both fields, and takes the new",
    { ".serviceAccount": "a", ".serviceAccountName": "b" },
    { ".serviceAccount": "b" },
  );
  spec.refuses("a malformed account", { ".serviceAccountName": "A" }, ".serviceAccountName Invalid");
  spec.refuses("a malformed node", { ".nodeName": "a_b" }, ".nodeName Invalid");
  spec.refuses("an unknown restartPolicy", { ".restartPolicy": "always" }, ".restartPolicy NotSupported");
  spec.refuses("a deadline of 0", { ".activeDeadlineSeconds": 0 }, ".activeDeadlineSeconds Invalid");
  spec.admits("a pull secret without a name", { ".imagePullSecrets": [{}] });
  spec.refuses(
    "ephemeral containers",
    { ".ephemeralContainers": [{ name: "a", image: "a" }] },
    ".ephemeralContainers Forbidden",
  );
  spec
    .since(34)
    .off("HostnameOverride")
    .admits("a hostnameOverride, and drops it", { ".hostnameOverride": "a" }, { ".hostnameOverride": undefined });
});

describe("DNS", () => {
  const config = spec.at(".dnsConfig");
  spec.refuses("a hostname with a dot", { ".hostname": "a.b" }, ".hostname Invalid");
  spec.refuses("an alias of no address", { ".hostAliases[0].ip": "a" }, ".hostAliases[0].ip Invalid");
  config.refuses("None without a config", { "spec.dnsPolicy": "None" }, " Required");
  config.refuses("None without a nameserver", { "spec.dnsPolicy": "None", "": {} }, ".nameservers Required");
  config.refuses("four nameservers", { ".nameservers": Array(4).fill("192.0.2.1") }, ".nameservers Invalid");
  config.off("StrictIPCIDRValidation").admits("leading zeros in an address", { ".nameservers": ["192.000.2.1"] });
  config.refuses("33 search domains", { ".searches": Array(33).fill("a") }, ".searches Invalid");
  config.admits("a search domain that ends in a dot", { ".searches": ["example.com."] });
  config
    .until(32)
    .refuses("a search domain with an underscore", { ".searches": ["_a.example"] }, ".searches[0] Invalid");
  config.since(33).admits("a search domain with an underscore", { ".searches": ["_a.example", "."] });
  config.refuses("an option without a name", { ".options[0].value": "1" }, ".options[0] Required");
});

describe("a Pod's annotations", () => {
  const cost = spec.at("metadata.annotations[controller.kubernetes.io/pod-deletion-cost]");
  const mirror = spec.at("metadata.annotations[kubernetes.io/config.mirror]");
  const tolerations = spec.at("metadata.annotations[scheduler.alpha.kubernetes.io/tolerations]");
  cost.admits("a negative deletion cost", { "": "-5" });
  cost.refuses("a deletion cost with a plus", { "": "+5" }, " Invalid");
  cost.refuses("a deletion cost past 32 bits", { "": "2147483648" }, " Invalid");
  mirror.refuses("a mirror Pod on no node", { "": "a" }, " Invalid");
  tolerations.refuses("tolerations that are not JSON", { "": "a" }, "metadata.annotations Invalid");
  spec.admits(
    "init containers in an annotation, and drops it",
    { "metadata.annotations[pod.beta.kubernetes.io/init-containers]": "[]" },
    { "metadata.annotations": undefined },
  );
});

describe("a pod template", () => {
  template.admits(
    "the least one, without a Pod's own defaults",
    {},
    { ".spec.enableServiceLinks": undefined, ".spec.dnsPolicy": "ClusterFirst" },
  );
  template.refuses("a malformed label", { ".metadata.labels.a": "a b" }, ".labels Invalid");
  template.refuses("a malformed annotation", { ".metadata.annotations[a b]": "" }, ".annotations Invalid");
  template.admits("any name", { ".metadata.name": "A B" });
  template.refuses(
    "ephemeral containers",
    { ".spec.ephemeralContainers": [{ name: "a", image: "a" }] },
    ".spec.ephemeralContainers Forbidden",
  );
  writesOf(podTemplate).refuses(
    "a PodTemplate without containers",
    { template: {} },
    "template.spec.containers Required",
  );
  writesOf(podTemplate)
    .updating()
    .admits(
      "a PodTemplate's change, as a new generation",
      { "template.spec.hostPID": true },
      { "metadata.generation": 2 },
    );
});
