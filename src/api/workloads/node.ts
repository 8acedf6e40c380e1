import type { Container, ContainerStatus, PodStatus } from "../../../schemas/types/core-v1.ts";
import type { Kinds, KubeObject } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { Cluster } from "../cluster.ts";
import { Account } from "../controllers/account.ts";
import { type Controller, changedIn } from "../controllers/controller.ts";
import { setCondition } from "../registry/conditions.ts";
import type { Pod } from "./owner.ts";

export const NODE = "postern";

export function nodeObject(): KubeObject {
  const labels = { "kubernetes.io/arch": "amd64", "kubernetes.io/hostname": NODE, "kubernetes.io/os": "linux" };
  const conditions = [{ type: "Ready", status: "True", reason: "KubeletReady", message: "it runs no containers" }];
  return { apiVersion: "v1", kind: "Node", metadata: { name: NODE, labels }, status: { conditions } };
}

/** The scheduler and the kubelet of a node on which every Pod fits, starts at once, and stops at once. */
export function pretendNode(cluster: Cluster): Controller<Pod> {
  const scheduler = new Account(cluster, { username: "system:kube-scheduler" });
  const kubelet = new Account(cluster, { username: `system:node:${NODE}`, groups: ["system:nodes"] });
  return {
    affectedBy: (change) => changedIn("pods", change),
    async reconcile(pod) {
      const { name, namespace, deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
      const { nodeName, schedulingGates } = pod.spec;
      if (!nodeName && !schedulingGates?.length && !deletionTimestamp) {
        const body = { apiVersion: "v1", kind: "Binding", metadata: { name, namespace }, target: { name: NODE } };
        return scheduler.send(pod, { verb: "create", subresource: "binding", body });
      }
      if (nodeName !== NODE) return;
      if (deletionGracePeriodSeconds) return kubelet.delete(pod, { gracePeriodSeconds: 0 });
      // A Pod is reported only once, so a test can then give it any status.
      if (!pod.status?.startTime) return kubelet.setStatus(pod, startedStatus(pod, cluster.server.now()));
    },
  };
}

/** A Pod that would be restarted runs for ever. Any other has succeeded. */
function startedStatus({ spec, status }: Pod, now: Date): PodStatus {
  const time = timestampOf(now);
  const runs = spec.restartPolicy === "Always";
  const statusOf = ({ name, image = "" }: Container, isRunning: boolean): ContainerStatus => ({
    name,
    image,
    imageID: image,
    restartCount: 0,
    ready: isRunning,
    started: isRunning,
    state: isRunning
      ? { running: { startedAt: time } }
      : { terminated: { exitCode: 0, reason: "Completed", startedAt: time, finishedAt: time } },
  });
  const pod = { status };
  const readiness = runs ? { status: "True" } : { status: "False", reason: "PodCompleted" };
  for (const type of ["PodScheduled", "Initialized"]) setCondition(pod, { type, status: "True" }, now);
  for (const type of ["ContainersReady", "Ready"]) setCondition(pod, { type, ...readiness }, now);
  return {
    ...pod.status,
    phase: runs ? "Running" : "Succeeded",
    startTime: time,
    initContainerStatuses: spec.initContainers?.map((each) => statusOf(each, runs && each.restartPolicy === "Always")),
    containerStatuses: spec.containers.map((each) => statusOf(each, runs)),
  };
}

/** `helm install --wait` also waits for these. No volume stands behind a claim. */
export function pretendVolumes(cluster: Cluster): Controller<Kinds["v1/PersistentVolumeClaim"]> {
  const account = new Account(cluster, "persistent-volume-binder");
  return {
    affectedBy: (change) => changedIn("persistentvolumeclaims", change),
    async reconcile(claim) {
      const { accessModes, resources } = claim.spec;
      if (claim.status?.phase !== "Pending") return;
      await account.setStatus(claim, { phase: "Bound", accessModes, capacity: resources?.requests });
    },
  };
}

/** A load balancer's address is its Service's cluster IP. */
export function pretendLoadBalancers(cluster: Cluster): Controller<Kinds["v1/Service"]> {
  const account = new Account(cluster, "service-controller");
  return {
    affectedBy: (change) => changedIn("services", change),
    async reconcile(service) {
      const { spec, status } = service;
      if (spec.type !== "LoadBalancer" || status?.loadBalancer?.ingress) return;
      await account.setStatus(service, { ...status, loadBalancer: { ingress: [{ ip: spec.clusterIP }] } });
    },
  };
}
