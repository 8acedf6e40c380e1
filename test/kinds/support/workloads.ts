// The least manifest of each kind that runs Pods.
const metadata = { name: "web" };
const containers = [{ name: "web", image: "web:1" }];
const template = { metadata: { labels: { app: "web" } }, spec: { containers } };
const replicated = { selector: { matchLabels: { app: "web" } }, template };
const finite = { template: { spec: { restartPolicy: "Never", containers } } };

export const pod = { apiVersion: "v1", kind: "Pod", metadata, spec: { containers } };
export const podTemplate = { apiVersion: "v1", kind: "PodTemplate", metadata, template };
export const replicationController = { apiVersion: "v1", kind: "ReplicationController", metadata, spec: { template } };
export const deployment = { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: replicated };
export const statefulSet = { ...deployment, kind: "StatefulSet" };
export const daemonSet = { ...deployment, kind: "DaemonSet" };
export const replicaSet = { ...deployment, kind: "ReplicaSet" };
export const job = { apiVersion: "batch/v1", kind: "Job", metadata, spec: finite };
export const cronJob = { ...job, kind: "CronJob", spec: { schedule: "0 3 * * *", jobTemplate: { spec: finite } } };
