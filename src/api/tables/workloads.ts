import type * as apps from "../../../schemas/types/apps-v1.ts";
import type { Scale } from "../../../schemas/types/autoscaling-v1.ts";
import type { HorizontalPodAutoscaler, MetricSpec, MetricStatus } from "../../../schemas/types/autoscaling-v2.ts";
import type { CronJob, Job } from "../../../schemas/types/batch-v1.ts";
import type { PodTemplate, PodTemplateSpec, ReplicationController } from "../../../schemas/types/core-v1.ts";
import type { PodDisruptionBudget } from "../../../schemas/types/policy-v1.ts";
import { hasCondition } from "../registry/conditions.ts";
import {
  AGE,
  type Column,
  type Columns,
  columns,
  count,
  duration,
  firstOf,
  flag,
  labelsText,
  NONE,
  selectorText,
  since,
  text,
  wide,
} from "./column.ts";
import { POD_COLUMNS } from "./pods.ts";

const UNKNOWN = "<unknown>";
const SOURCES = {
  Object: "object",
  Pods: "pods",
  Resource: "resource",
  ContainerResource: "containerResource",
  External: "external",
} as const;

const REPLICAS: Column<apps.ReplicaSet | ReplicationController>[] = [
  count("Desired", ({ spec }) => spec?.replicas),
  count("Current", ({ status }) => status?.replicas),
  count("Ready", ({ status }) => status?.readyReplicas),
  AGE,
];
const CONTAINERS = containerColumns<{ spec?: { template?: PodTemplateSpec } }>(({ spec }) => spec?.template);
const SELECTOR = wide<apps.Deployment | apps.DaemonSet | apps.ReplicaSet | Job>("Selector", ({ spec }) =>
  selectorText(spec?.selector),
);

export const WORKLOAD_COLUMNS: Columns = {
  pods: POD_COLUMNS,
  podtemplates: columns<PodTemplate>(
    ...containerColumns<PodTemplate>(({ template }) => template, text),
    text("Pod Labels", ({ template }) => labelsText(template?.metadata?.labels)),
  ),
  replicationcontrollers: columns<ReplicationController>(
    ...REPLICAS,
    ...CONTAINERS,
    wide("Selector", ({ spec }) => labelsText(spec?.selector)),
  ),
  replicasets: columns<apps.ReplicaSet>(...REPLICAS, ...CONTAINERS, SELECTOR),
  deployments: columns<apps.Deployment>(
    text("Ready", ({ spec, status }) => `${status?.readyReplicas ?? 0}/${spec?.replicas}`),
    text("Up-to-date", ({ status }) => status?.updatedReplicas ?? 0),
    text("Available", ({ status }) => status?.availableReplicas ?? 0),
    AGE,
    ...CONTAINERS,
    SELECTOR,
  ),
  statefulsets: columns<apps.StatefulSet>(
    text("Ready", ({ spec, status }) => `${status?.readyReplicas ?? 0}/${spec?.replicas}`),
    AGE,
    ...CONTAINERS,
  ),
  daemonsets: columns<apps.DaemonSet>(
    count("Desired", ({ status }) => status?.desiredNumberScheduled),
    count("Current", ({ status }) => status?.currentNumberScheduled),
    count("Ready", ({ status }) => status?.numberReady),
    count("Up-to-date", ({ status }) => status?.updatedNumberScheduled),
    count("Available", ({ status }) => status?.numberAvailable),
    text("Node Selector", ({ spec }) => labelsText(spec?.template.spec?.nodeSelector)),
    AGE,
    ...CONTAINERS,
    SELECTOR,
  ),
  controllerrevisions: columns<apps.ControllerRevision>(
    text("Controller", ({ metadata }) => {
      const owner = metadata.ownerReferences?.find(({ controller }) => controller);
      const group = owner?.apiVersion.split("/").at(-2);
      return owner ? `${owner.kind.toLowerCase()}${group ? `.${group}` : ""}/${owner.name}` : NONE;
    }),
    text("Revision", ({ revision }) => revision),
    AGE,
  ),
  jobs: columns<Job>(
    text("Status", jobStatus),
    text("Completions", ({ spec, status }) => {
      const { completions, parallelism = 0 } = spec ?? {};
      return `${status?.succeeded ?? 0}/${completions ?? (parallelism > 1 ? `1 of ${parallelism}` : 1)}`;
    }),
    text("Duration", ({ status: { startTime, completionTime } = {} }, now) =>
      startTime
        ? duration(((completionTime ? Date.parse(completionTime) : now.getTime()) - Date.parse(startTime)) / 1000)
        : "",
    ),
    AGE,
    ...CONTAINERS,
    SELECTOR,
  ),
  cronjobs: columns<CronJob>(
    text("Schedule", ({ spec }) => spec?.schedule),
    text("Timezone", ({ spec }) => spec?.timeZone ?? NONE),
    flag("Suspend", ({ spec }) => (spec?.suspend ? "True" : "False")),
    count("Active", ({ status }) => status?.active?.length),
    text("Last Schedule", ({ status }, now) => (status?.lastScheduleTime ? since(status.lastScheduleTime, now) : NONE)),
    AGE,
    ...containerColumns<CronJob>(({ spec }) => spec?.jobTemplate.spec?.template),
    wide("Selector", ({ spec }) => selectorText(spec?.jobTemplate.spec?.selector)),
  ),
  horizontalpodautoscalers: columns<HorizontalPodAutoscaler>(
    text("Reference", ({ spec }) => `${spec?.scaleTargetRef.kind}/${spec?.scaleTargetRef.name}`),
    text(
      "Targets",
      ({ spec, status }) =>
        firstOf(
          (spec?.metrics ?? []).map((metric, at) => metricText(metric, status?.currentMetrics?.[at])),
          2,
          ", ",
        ) || NONE,
    ),
    text("MinPods", ({ spec }) => String(spec?.minReplicas)),
    text("MaxPods", ({ spec }) => spec?.maxReplicas),
    text("Replicas", ({ status }) => status?.currentReplicas ?? 0),
    AGE,
  ),
  poddisruptionbudgets: columns<PodDisruptionBudget>(
    text("Min Available", ({ spec }) => String(spec?.minAvailable ?? "N/A")),
    text("Max Unavailable", ({ spec }) => String(spec?.maxUnavailable ?? "N/A")),
    count("Allowed Disruptions", ({ status }) => status?.disruptionsAllowed),
    AGE,
  ),
  scale: columns<Scale>(
    count("Desired", ({ spec }) => spec?.replicas),
    count("Available", ({ status }) => status?.replicas),
    AGE,
  ),
};

function containerColumns<T>(templateOf: (object: T) => PodTemplateSpec | undefined, column = wide): Column<T>[] {
  const listed = (field: "name" | "image") => (object: T) =>
    templateOf(object)
      ?.spec?.containers.map((container) => container[field])
      .join(",");
  return [column("Containers", listed("name")), column("Images", listed("image"))];
}

function jobStatus(job: Job): string {
  const ended = ["Complete", "Failed"].find((type) => hasCondition(job, type));
  const other = ["Suspended", "FailureTarget", "SuccessCriteriaMet"].find((type) => hasCondition(job, type));
  return ended ?? (job.metadata?.deletionTimestamp ? "Terminating" : (other ?? "Running"));
}

/** Such as `cpu: 40%/80%`. */
function metricText(metric: MetricSpec, status: MetricStatus | undefined): string {
  const name = SOURCES[metric.type as keyof typeof SOURCES];
  const source = metric[name];
  if (!source) return "<unknown type>";
  const { target } = source;
  const current = status?.[name]?.current;
  const average = `${current?.averageValue ?? UNKNOWN}/${target.averageValue}`;
  if (name === "pods") return average;
  if (!("name" in source))
    return target.averageValue ? `${average} (avg)` : `${current?.value ?? UNKNOWN}/${target.value}`;
  const percent = (value: number | undefined, absent: string): string => (value === undefined ? absent : `${value}%`);
  const utilization = `${percent(current?.averageUtilization, UNKNOWN)}/${percent(target.averageUtilization, "<auto>")}`;
  return `${source.name}: ${target.averageValue ? average : utilization}`;
}
