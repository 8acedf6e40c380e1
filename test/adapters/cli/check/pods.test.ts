import { expect, test } from "vitest";
import { deployment, object, policy, reportOf, template, yaml } from "../samples.ts";

const check = (inputs, ...args) => reportOf(["check", ...args], { stdin: yaml(inputs.flat()) });
const selector = { matchLabels: { app: "a" } };
const once = template({ restartPolicy: "Never" });
const workload = (apiVersion, kind, spec, name = "a") => object(apiVersion, kind, name, { spec });
const statefulSet = (name) =>
  workload(
    "apps/v1",
    "StatefulSet",
    {
      selector,
      serviceName: "peers",
      template: template(),
      volumeClaimTemplates: [
        {
          metadata: { name: "data" },
          spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
        },
      ],
    },
    name,
  );
const limited = policy("limited", "pods", {
  expression: "has(object.spec.containers[0].resources.limits)",
  message: "set limits",
});

test.each([
  [deployment("a"), "replicaset-controller ReplicaSet", "'pod-template-hash' in object.metadata.labels"],
  [
    workload("apps/v1", "ReplicaSet", { selector, template: template() }),
    "replicaset-controller ReplicaSet",
    "object.metadata.generateName == 'a-'",
  ],
  [
    workload("v1", "ReplicationController", { template: template() }),
    "replication-controller ReplicationController",
    "object.metadata.labels.app == 'a'",
  ],
  [
    statefulSet("a"),
    "statefulset-controller StatefulSet",
    "object.spec.hostname == 'a-0' && object.spec.volumes[0].persistentVolumeClaim.claimName == 'data-a-0'",
  ],
  [
    workload("apps/v1", "DaemonSet", { selector, template: template() }),
    "daemon-set-controller DaemonSet",
    "object.spec.tolerations.size() == 6",
  ],
  [
    workload("batch/v1", "Job", { completionMode: "Indexed", completions: 2, template: once }),
    "job-controller Job",
    "object.spec.containers[0].env[0].name == 'JOB_COMPLETION_INDEX'",
  ],
  [
    workload("batch/v1", "CronJob", { schedule: "@daily", jobTemplate: { spec: { template: once } } }),
    "job-controller Job",
    "object.metadata.labels['job-name'].startsWith('a-')",
  ],
])("the Pod of a $kind is made as its controller makes it", async (input, makers, holds) => {
  const messageExpression = "request.userInfo.username + ' ' + object.metadata.ownerReferences[0].kind";
  const { findings } = await check([input, policy("p", "pods", { expression: `!(${holds})`, messageExpression })]);
  expect(findings).toMatchObject([
    { message: `its Pods would be refused: system:serviceaccount:kube-system:${makers}` },
  ]);
});

test("a denial points into the template", async () => {
  const input = deployment("a", { hostname: "b" });
  const { findings } = await check([input, policy("p", "pods", { expression: "object.spec.hostname == 'a'" })]);
  expect(yaml(input).split("\n")[findings[0].line - 1]).toBe("      hostname: b");
});

test.each([
  ["a policy", [deployment("a"), limited], [], "denied"],
  [
    "Pod Security",
    [
      deployment("a"),
      object("v1", "Namespace", "default", {}, { labels: { "pod-security.kubernetes.io/enforce": "restricted" } }),
    ],
    [],
    "denied",
  ],
  ["a name that leaves no room for the revision", [statefulSet("a".repeat(60))], [], "denied"],
  [
    "a LimitRange's defaults",
    [
      deployment("a"),
      limited,
      object("v1", "LimitRange", "l", { spec: { limits: [{ type: "Container", default: { memory: "1Gi" } }] } }),
    ],
    [],
    "admitted",
  ],
  ["no replicas", [deployment("a", {}, { replicas: 0 }), limited], [], "admitted"],
  ["--skip-pods", [deployment("a"), limited], ["--skip-pods"], "admitted"],
  ["a system class that no cluster has", [deployment("a", { priorityClassName: "system-mine" })], [], "denied"],
])("a workload with %s", async (_name, inputs, args, verdict) => {
  expect((await check(inputs, ...args)).results[0].verdict).toBe(verdict);
});

test("a class that no input defines gives one warning", async () => {
  const classes = { priorityClassName: "business", runtimeClassName: "gpu" };
  const { code, findings } = await check([deployment("a", classes), deployment("b", classes)]);
  expect(code).toBe(0);
  expect(findings.map(({ field }) => field)).toEqual([
    "spec.template.spec.priorityClassName",
    "spec.template.spec.runtimeClassName",
  ]);
});
