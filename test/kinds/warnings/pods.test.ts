import { describe } from "vitest";
import * as workloads from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const pods = writesOf(workloads.pod);
const spec = pods.at("spec");
const container = spec.at(".containers[0]");
const annotation = (key: string) => `metadata.annotations[${key}]`;

describe("a container", () => {
  container.warns("a sound Pod", { ".resources.limits.memory": "512Mi" });
  container.warns("memory in thousandths", { ".resources.requests.memory": "512m" }, ".resources.requests[memory]");
  container.warns("whole bytes in thousandths", { ".resources.requests.memory": "2000m" });

  const twice = (value: string) => ({
    ".env": [
      { name: "A", value: "1" },
      { name: "A", value },
    ],
  });
  container.warns("a variable that hides another", twice("2"), ".env[1]");
  container.warns("a variable that only repeats another", twice("$(A)"), ".env[1]");
  container.warns("a variable that extends another", twice("$(A):2"));

  const ports = (...hosts: object[]) => ({ ".ports": hosts.map((host) => ({ containerPort: 80, ...host })) });
  container.warns("a port given twice", ports({}, {}), ".ports[1]");
  container.warns("a port with and without a host port", ports({ hostPort: 1 }, {}), ".ports[1]");
  container.warns(
    "a host port on one address and on all",
    ports({ hostPort: 1, hostIP: "192.0.2.1" }, { hostPort: 1 }),
    ".ports[1]",
  );
  container.warns("one port on two host ports", ports({ hostPort: 1 }, { hostPort: 2 }));
  container.warns("one number in two protocols", ports({}, { protocol: "UDP" }));
  container.warns("a host address without a port", ports({ hostIP: "192.0.2.1" }), ".ports[0]");
  spec.since(33).warns(
    "a port's name in two containers",
    {
      ".containers": [80, 81].map((port) => ({
        name: `c${port}`,
        image: "a",
        ports: [{ name: "http", containerPort: port }],
      })),
    },
    ".containers[1].ports[0]",
  );
});

describe("a Pod", () => {
  pods.warns("a name with a dot", { "metadata.name": "a.b" }, "metadata.name");
  spec.warns(
    "an old node label",
    { ".nodeSelector[beta.kubernetes.io/os]": "linux" },
    ".nodeSelector[beta.kubernetes.io/os]",
  );
  spec
    .at(".affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0]")
    .warns("a term without a selector", { ".topologyKey": "zone" }, ".labelSelector");
  spec
    .since(33)
    .at(".affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0]")
    .warns(
      "a preferred value that no label can have",
      { ".weight": 1, ".preference.matchExpressions": [{ key: "a", operator: "In", values: ["a b"] }] },
      ".preference.matchExpressions[0].values[0]",
    );
  spec.warns(
    "empty and repeated pull secrets",
    { ".imagePullSecrets": [{ name: "a" }, {}, { name: "a" }] },
    ".imagePullSecrets[1].name",
    ".imagePullSecrets[2].name",
  );
  spec.warns("a repeated alias", { ".hostAliases": [{ ip: "192.0.2.1" }, { ip: "192.0.2.1" }] }, ".hostAliases[1].ip");
  spec
    .since(33)
    .warns("an address in capitals", { ".dnsConfig.nameservers": ["2001:DB8::1"] }, ".dnsConfig.nameservers[0]");
  pods
    .updating()
    .with({ "spec.imagePullSecrets": [{}] })
    .warns("an update", { "metadata.labels.a": "b" });

  const seccomp = annotation("seccomp.security.alpha.kubernetes.io/pod");
  pods.warns("a seccomp annotation", { [seccomp]: "unconfined" }, seccomp);
  pods.warns("one that has its field too", {
    [seccomp]: "unconfined",
    "spec.securityContext.seccompProfile.type": "Unconfined",
  });
  const appArmor = annotation("container.apparmor.security.beta.kubernetes.io/web");
  pods.warns("an AppArmor annotation", { [appArmor]: "unconfined" }, appArmor);
});

describe("a volume", () => {
  const volume = spec.at(".volumes[0]").with({ ".name": "a" });
  const files = (...paths: string[]) => ({
    ".configMap": { name: "a", items: paths.map((path) => ({ key: "a", path })) },
  });
  volume.warns("a type that no longer works", { ".glusterfs": { endpoints: "a", path: "a" } }, ".glusterfs");
  volume.warns("files side by side", files("a/b", "a/c", "ab"));
  volume.since(32).warns("a file inside a file", files("a", "a/b"), "the files of a volume");
  volume.since(32).warns("a file where a folder is", files("a/b", "a/"), "the files of a volume");
  volume.since(32).warns("an empty projection", { ".projected.sources": [{}] }, "the files of a volume");
});

describe.each([
  { manifest: workloads.deployment, path: "spec.template" },
  { manifest: workloads.statefulSet, path: "spec.template" },
  { manifest: workloads.daemonSet, path: "spec.template" },
  { manifest: workloads.replicaSet, path: "spec.template" },
  { manifest: workloads.replicationController, path: "spec.template" },
  { manifest: workloads.job, path: "spec.template" },
  { manifest: workloads.cronJob, path: "spec.jobTemplate.spec.template" },
  { manifest: workloads.podTemplate, path: "template" },
])("the template of a $manifest.kind", ({ manifest, path }) => {
  const unwise = writesOf(manifest).at(`${path}.spec`).with({ ".terminationGracePeriodSeconds": -1 });
  unwise.warns("a negative grace period", {}, ".terminationGracePeriodSeconds");
  unwise.updating().warns("an update that leaves the spec alone", { "metadata.labels.a": "b" });
});

describe("a workload", () => {
  const deployments = writesOf(workloads.deployment)
    .at("spec.template.spec")
    .with({ ".imagePullSecrets": [{}] });
  deployments
    .updating()
    .warns("its template again when its spec changes", { "spec.replicas": 2 }, ".imagePullSecrets[0].name");
  writesOf(workloads.statefulSet)
    .since(33)
    .warns("a negative history", { "spec.revisionHistoryLimit": -1 }, "spec.revisionHistoryLimit");
  writesOf(workloads.job)
    .at("spec")
    .warns(
      "very many indexes at once",
      { ".completionMode": "Indexed", ".completions": 100_001, ".parallelism": 10_001 },
      "",
    );
});
