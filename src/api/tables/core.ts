import type * as core from "../../../schemas/types/core-v1.ts";
import { conditionOf } from "../registry/conditions.ts";
import { AGE, type Column, type Columns, columns, NAME, NONE, since, text, wide } from "./column.ts";

const ROLE_LABEL = "node-role.kubernetes.io/";

export const CORE_COLUMNS: Columns = {
  componentstatuses: columns(...["Status", "Message", "Error"].map((name) => text(name, () => ""))),
  configmaps: columns<core.ConfigMap>(
    text("Data", ({ data, binaryData }) => Object.keys({ ...data, ...binaryData }).length),
    AGE,
  ),
  secrets: columns<core.Secret>(
    text("Type", ({ type }) => type),
    text("Data", ({ data }) => Object.keys(data ?? {}).length),
    AGE,
  ),
  namespaces: columns<core.Namespace>(
    text("Status", ({ status }) => status?.phase),
    AGE,
  ),
  serviceaccounts: columns<core.ServiceAccount>(
    text("Secrets", ({ secrets }) => secrets?.length ?? 0),
    AGE,
  ),
  resourcequotas: columns<core.ResourceQuota>(
    text("Request", (quota) => usageText(quota, false)),
    text("Limit", (quota) => usageText(quota, true)),
    AGE,
  ),
  nodes: columns<core.Node>(
    text("Status", nodeStatus),
    text("Roles", ({ metadata }) => rolesOf(metadata.labels ?? {}).join(",") || NONE),
    AGE,
    text("Version", ({ status }) => status?.nodeInfo?.kubeletVersion),
    addressColumn("Internal-IP"),
    addressColumn("External-IP"),
    wide("OS-Image", ({ status }) => status?.nodeInfo?.osImage || "<unknown>"),
    wide("Kernel-Version", ({ status }) => status?.nodeInfo?.kernelVersion || "<unknown>"),
    wide("Container-Runtime", ({ status }) => status?.nodeInfo?.containerRuntimeVersion || "<unknown>"),
  ),
  events: columns<core.Event>(
    text("Last Seen", ({ series, lastTimestamp, firstTimestamp, eventTime }, now) =>
      since(series ? series.lastObservedTime : (lastTimestamp ?? firstTimestamp ?? eventTime), now),
    ),
    text("Type", ({ type }) => type),
    text("Reason", ({ reason }) => reason),
    text("Object", ({ involvedObject: { kind = "", name } }) => `${kind.toLowerCase()}${name ? `/${name}` : ""}`),
    wide("Subobject", ({ involvedObject }) => involvedObject.fieldPath),
    wide("Source", ({ source, reportingComponent = "", reportingInstance }) => {
      const host = source?.host ?? reportingInstance;
      return `${source?.component ?? reportingComponent}${host ? `, ${host}` : ""}`;
    }),
    text("Message", ({ message }) => message?.trim()),
    wide("First Seen", ({ firstTimestamp, eventTime }, now) => since(firstTimestamp ?? eventTime, now)),
    wide("Count", ({ series, count }) => (series ? (series.count ?? 0) : (count ?? 1))),
    { ...NAME, priority: 1 },
  ),
};

function usageText({ status: { hard = {}, used = {} } = {} }: core.ResourceQuota, isLimit: boolean): string {
  const names = Object.keys(hard).filter((name) => name.startsWith("limits.") === isLimit);
  return names
    .sort()
    .map((name) => `${name}: ${used[name] ?? 0}/${hard[name]}`)
    .join(", ");
}

function nodeStatus(node: core.Node): string {
  const ready = conditionOf(node, "Ready");
  const readiness = ready?.status === "True" ? "Ready" : "NotReady";
  return `${ready ? readiness : "Unknown"}${node.spec?.unschedulable ? ",SchedulingDisabled" : ""}`;
}

function rolesOf(labels: Record<string, string>): string[] {
  const roles = Object.keys(labels).flatMap((key) => (key.startsWith(ROLE_LABEL) ? key.slice(ROLE_LABEL.length) : []));
  return [...new Set([...roles, labels["kubernetes.io/role"] ?? ""])].filter(Boolean).sort();
}

function addressColumn(name: string): Column<core.Node> {
  return wide(
    name,
    ({ status }) => status?.addresses?.find(({ type }) => type === name.replace("-", ""))?.address ?? NONE,
  );
}
