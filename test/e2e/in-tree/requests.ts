import { claim, objectOf, priorityClass } from "../../plugins/objects.ts";
import type { Draw } from "./draw.ts";
import { container, podTemplate } from "./pods.ts";
import { securityLabels, toleration } from "./resources.ts";

export function newObject(draw: Draw) {
  return draw.one(pod, pod, pod, pod, pod, pod, workload, workload, other)(draw);
}

function pod(draw: Draw) {
  return objectOf("v1/Pod", "web", podTemplate(draw));
}

function workload(draw: Draw) {
  const template = podTemplate(draw);
  const selector = { matchLabels: template.metadata.labels };
  const job = { template: { ...template, spec: { ...template.spec, restartPolicy: "Never" } } };
  const [kind, fields] = draw.one(
    [`apps/v1/${draw.one("Deployment", "DaemonSet", "ReplicaSet")}`, { spec: { selector, template } }],
    ["apps/v1/StatefulSet", { spec: { selector, template, serviceName: "web" } }],
    ["v1/ReplicationController", { spec: { template } }],
    ["v1/PodTemplate", { template }],
    ["batch/v1/Job", { spec: job }],
    ["batch/v1/CronJob", { spec: { schedule: "@daily", jobTemplate: { spec: job } } }],
  );
  return objectOf(kind, "web", fields);
}

function other(draw: Draw) {
  const { maybe, one } = draw;
  const className = () => maybe(0.3, "", "fast", "absent");
  const finalizers = maybe(0.4, ["example.com/keep"], ["kubernetes.io/pvc-protection", "kubernetes.io/pv-protection"]);
  const volume = { capacity: { storage: "1Gi" }, accessModes: ["ReadWriteOnce"], hostPath: { path: "/data" } };
  const storage = one("1Mi", "1024Mi", "2G", "2Gi");
  const newClaim = claim(
    {
      storageClassName: className(),
      resources: { requests: { storage }, limits: maybe(0.3, { storage: "1" }, { storage: "1Ti" }) },
    },
    { finalizers, annotations: { "volume.beta.kubernetes.io/storage-class": className() } },
  );
  return one(
    newClaim,
    newClaim,
    objectOf("v1/PersistentVolume", "disk", { metadata: { finalizers }, spec: volume }),
    objectOf("networking.k8s.io/v1/Ingress", "web", {
      metadata: { annotations: { "kubernetes.io/ingress.class": className() } },
      spec: { ingressClassName: className(), defaultBackend: { service: { name: "web", port: { number: 80 } } } },
    }),
    objectOf("v1/Namespace", "team", { metadata: { labels: securityLabels(draw, 0.1) } }),
    objectOf("v1/Node", "node", {
      spec: { taints: maybe(0.6, [{ key: "node.kubernetes.io/not-ready", effect: one("NoSchedule", "NoExecute") }]) },
    }),
    priorityClass("extra", 5, { globalDefault: draw.chance(0.5) }),
  );
}

/** A change to an object that was stored before its namespace had any rules. */
export function change(draw: Draw, oldObject, minor: number) {
  const { one, maybe } = draw;
  const object = structuredClone(oldObject);
  const { metadata, spec } = object;
  (metadata.labels ??= {}).touched = "yes";
  if (object.kind === "Namespace") Object.assign(metadata.labels, securityLabels(draw, 0.05));
  if (object.kind !== "Pod") return { object, oldObject };

  const debug = { ...container(draw, "debug", { security: 0, account: 0.3 }), volumeMounts: undefined };
  const { requests } = spec.containers[0].resources;
  const resize = [() => (requests.cpu = one("10m", "100m", "1")), "resize"];
  const [edit, subResource] = one(
    [() => {}],
    [() => (one(...spec.containers, ...(spec.initContainers ?? [])).image = "app:2")],
    [() => (spec.activeDeadlineSeconds = 60)],
    [() => (spec.tolerations = maybe(0.6, [...spec.tolerations, toleration(draw)]))],
    [() => Object.assign(spec, { priority: undefined, preemptionPolicy: undefined })],
    [
      () =>
        ((metadata.annotations ??= {})[
          one("container.apparmor.security.beta.kubernetes.io/app", "seccomp.security.alpha.kubernetes.io/pod")
        ] = "unconfined"),
    ],
    [() => (spec.ephemeralContainers = [debug]), "ephemeralcontainers"],
    ...(minor >= 33 && requests && !spec.resources ? [resize, resize, resize] : []),
  );
  edit();
  return { object, oldObject, subResource };
}
