import { describe } from "vitest";
import { deployment, pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(pod).at("spec");
const container = spec.at(".containers[0]");
const init = spec.with({ ".initContainers": [{ name: "setup", image: "setup:1" }] }).at(".initContainers[0]");
const probe = { tcpSocket: { port: 80 } };

describe("containers", () => {
  container.admits(
    "the least one, with defaults",
    {},
    { ".terminationMessagePath": "/dev/termination-log", ".terminationMessagePolicy": "File", ".resources": {} },
  );
  spec.refuses("none", { ".containers": [] }, ".containers Required");
  spec.refuses("two of one name", { ".containers[1]": { name: "web", image: "a" } }, ".containers[1].name Duplicate");
  container.refuses("no name", { ".name": "" }, ".name Required");
  container.refuses("a name with a dot", { ".name": "a.b" }, ".name Invalid");
  container.refuses("no image", { ".image": "" }, ".image Required");
  container.refuses("a space around a Pod's image", { ".image": " web" }, ".image Invalid");
  container.refuses("a next-line character after an image", { ".image": "web\u0085" }, ".image Invalid");
  container.admits("a byte order mark before an image", { ".image": "\ufeffweb" });
  writesOf(deployment).admits("a space as a template's image", { "spec.template.spec.containers[0].image": " " });
  container.refuses("an unknown pull policy", { ".imagePullPolicy": "always" }, ".imagePullPolicy NotSupported");
  container.refuses(
    "an unknown message policy",
    { ".terminationMessagePolicy": "Logs" },
    ".terminationMessagePolicy NotSupported",
  );
  container.until(33).refuses("a restartPolicy", { ".restartPolicy": "Always" }, ".restartPolicy Forbidden");
  container
    .since(34)
    .off("ContainerRestartRules")
    .admits("a restartPolicy, and drops it", { ".restartPolicy": "Always" }, { ".restartPolicy": undefined });
});

describe("the default pull policy", () => {
  const digest = `sha256:${"a".repeat(64)}`;
  for (const [image, policy] of [
    ["web", "Always"],
    ["web:latest", "Always"],
    ["registry.example:5000/web", "Always"],
    [`web:latest@${digest}`, "Always"],
    ["Registry/web", "Always"],
    ["web:1", "IfNotPresent"],
    ["web:latest-1", "IfNotPresent"],
    [`web@${digest}`, "IfNotPresent"],
    ["WEB", "IfNotPresent"],
    ["{{image}}", "IfNotPresent"],
    ["a".repeat(64), "IfNotPresent"],
  ]) {
    container.admits(`${image} with ${policy}`, { ".image": image }, { ".imagePullPolicy": policy });
  }
});

describe("init containers", () => {
  init.refuses("a regular container's name", { ".name": "web" }, ".name Duplicate");
  init.refuses("a probe", { ".readinessProbe": probe }, ".readinessProbe Forbidden");
  init.refuses("a hook", { ".lifecycle.preStop": probe }, ".lifecycle Forbidden");
  init.refuses("an empty lifecycle", { ".lifecycle": {} }, ".lifecycle Forbidden");
  init.admits("a sidecar's probe and hook", {
    ".restartPolicy": "Always",
    ".startupProbe": probe,
    ".lifecycle.preStop": probe,
  });
  init.refuses(
    "a sidecar's faulty probe",
    { ".restartPolicy": "Always", ".startupProbe": {} },
    ".startupProbe Required",
  );
  init.until(33).refuses("restartPolicy: Never", { ".restartPolicy": "Never" }, ".restartPolicy NotSupported");
  init
    .since(34)
    .off("ContainerRestartRules")
    .admits("restartPolicy: Never, and drops it", { ".restartPolicy": "Never" }, { ".restartPolicy": undefined });
  init
    .since(33)
    .admits("a resize policy", { ".resizePolicy": [{ resourceName: "cpu", restartPolicy: "NotRequired" }] });
});

describe("ports", () => {
  const port = container.with({ ".ports": [{ containerPort: 80 }] }).at(".ports[0]");
  const onHost = { containerPort: 80, hostPort: 80 };
  port.admits("one, as TCP", {}, { ".protocol": "TCP" });
  port.refuses("port 0", { ".containerPort": 0 }, ".containerPort Required");
  port.refuses("port 65536", { ".containerPort": 65536 }, ".containerPort Invalid");
  port.refuses("a negative host port", { ".hostPort": -1 }, ".hostPort Invalid");
  port.refuses("a name of 16 characters", { ".name": "a".repeat(16) }, ".name Invalid");
  port.refuses("a name of digits", { ".name": "80" }, ".name Invalid");
  port.refuses("a protocol in lower case", { ".protocol": "tcp" }, ".protocol NotSupported");
  port.admits("any text as hostIP", { ".hostIP": "here" });
  container.admits("one port twice", { ".ports": [{ containerPort: 80 }, { containerPort: 80 }] });
  container.refuses(
    "one name twice",
    {
      ".ports": [
        { name: "a", containerPort: 1 },
        { name: "a", containerPort: 2 },
      ],
    },
    ".ports[1].name Duplicate",
  );
  container.refuses("one host port twice", { ".ports": [onHost, onHost] }, ".ports[1].hostPort Duplicate");
  container.admits("one host port for two protocols", { ".ports": [onHost, { ...onHost, protocol: "UDP" }] });
  init.admits("a host port that a regular container has too", {
    ".ports": [onHost],
    "spec.containers[0].ports": [onHost],
  });
  spec.refuses(
    "a second init container's repeated host port",
    {
      ".initContainers": [
        { name: "a", image: "a" },
        { name: "b", image: "b", ports: [onHost, onHost] },
      ],
    },
    ".initContainers[0].ports[1].hostPort Duplicate",
  );
  port.admits("hostNetwork, and opens the host port", { "spec.hostNetwork": true }, { ".hostPort": 80 });
  port.refuses(
    "hostNetwork with another host port",
    { "spec.hostNetwork": true, ".hostPort": 81 },
    ".hostPort Invalid",
  );
  writesOf(deployment)
    .at("spec.template.spec")
    .admits(
      "hostNetwork in a template, and leaves hostPort out",
      { ".hostNetwork": true, ".containers[0].ports": [{ containerPort: 80 }] },
      { ".containers[0].ports[0].hostPort": undefined },
    );
});

describe("probes", () => {
  const liveness = container.at(".livenessProbe");
  const readiness = container.with({ ".readinessProbe": probe }).at(".readinessProbe");
  liveness.off("H2CContainerProbe").admits(
    "httpGet, with defaults",
    { ".httpGet.port": "http" },
    {
      "": {
        httpGet: { path: "/", port: "http", scheme: "HTTP" },
        timeoutSeconds: 1,
        periodSeconds: 10,
        successThreshold: 1,
        failureThreshold: 3,
      },
    },
  );
  liveness.admits("grpc, with the empty service", { ".grpc.port": 90 }, { ".grpc.service": "" });
  liveness.refuses("no action", { "": {} }, " Required");
  liveness.refuses("two actions", { "": probe, ".exec.command": ["a"] }, ".tcpSocket Forbidden");
  liveness.refuses("exec without a command", { ".exec": {} }, ".exec.command Required");
  liveness.refuses("a port in quotes", { ".httpGet.port": "80" }, ".httpGet.port Invalid");
  liveness.refuses("no port", { ".tcpSocket": {} }, ".tcpSocket.port Invalid");
  liveness.refuses("an unknown scheme", { ".httpGet": { port: 80, scheme: "http" } }, ".httpGet.scheme NotSupported");
  liveness.refuses(
    "a header with a space",
    { ".httpGet": { port: 80, httpHeaders: [{ name: "a b", value: "" }] } },
    ".httpGet.httpHeaders Invalid",
  );
  liveness.refuses("two successes", { "": probe, ".successThreshold": 2 }, ".successThreshold Invalid");
  liveness.refuses(
    "no grace",
    { "": probe, ".terminationGracePeriodSeconds": 0 },
    ".terminationGracePeriodSeconds Invalid",
  );
  readiness.admits("two successes for readiness", { ".successThreshold": 2 });
  readiness.refuses("a negative period", { ".periodSeconds": -1 }, ".periodSeconds Invalid");
  readiness.refuses(
    "a grace period for readiness",
    { ".terminationGracePeriodSeconds": 1 },
    ".terminationGracePeriodSeconds Invalid",
  );
});

describe("hooks", () => {
  const hook = container.at(".lifecycle.preStop");
  hook.refuses("no action", { "": {} }, " Required");
  hook.admits("a sleep as long as the grace period", { ".sleep.seconds": 30 });
  hook.refuses("a longer sleep", { ".sleep.seconds": 31 }, ".sleep Invalid");
  hook.until(32).refuses("a sleep of 0", { ".sleep.seconds": 0 }, ".sleep Invalid");
  hook.since(33).admits("a sleep of 0", { ".sleep.seconds": 0 });
  container
    .since(33)
    .off("ContainerStopSignals")
    .admits("a stopSignal, and drops it", { ".lifecycle.stopSignal": "SIGTERM" }, { ".lifecycle": undefined });
});
