import { converted } from "../../kinds/conversion.ts";
import { getKey, type Json } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { DefinitionVersion } from "../../schema/definition.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Call, Cluster } from "../cluster.ts";
import { storageKeyOf } from "../registry/traits.ts";
import { AGE, type Cell, type Column, type Columns, NAME, since } from "./column.ts";
import { CONTROL_COLUMNS } from "./control.ts";
import { CORE_COLUMNS } from "./core.ts";
import { compileJsonPath } from "./json-path.ts";
import { NETWORK_COLUMNS } from "./network.ts";
import { rowConditionsOf } from "./pods.ts";
import { STORAGE_COLUMNS } from "./storage.ts";
import { WORKLOAD_COLUMNS } from "./workloads.ts";

const BUILT_IN: Columns = {
  ...CONTROL_COLUMNS,
  ...CORE_COLUMNS,
  ...NETWORK_COLUMNS,
  ...STORAGE_COLUMNS,
  ...WORKLOAD_COLUMNS,
};
const CREATED_AT: Column<object> = {
  name: "Created At",
  type: "date",
  cell: ({ metadata }) => metadata.creationTimestamp ?? "",
};
/** The version that the columns of a kind are written for, where its versions differ. */
const VERSIONS: Record<string, string> = { events: "v1", horizontalpodautoscalers: "autoscaling/v2" };

export interface Table {
  readonly columnDefinitions: readonly object[];
  /** The server's fallback for a kind without columns writes no rows as null. */
  readonly noRows: [] | null;
  rowOf(object: KubeObject): { cells: Cell[]; conditions?: object[] };
}

/** What `kubectl get` prints for the answers to a call. */
export function tableFor({ cluster, kind, request }: Call): Table {
  const resource = request.subresource === "scale" ? "scale" : kind.resource;
  const isCustom = kind.definition && resource !== "scale";
  const own = (
    isCustom ? printerColumns(kind.definition) : (getKey(BUILT_IN, resource) ?? [CREATED_AT])
  ) as Column<object>[];
  const columns = !isCustom && own.some(({ name }) => name === NAME.name) ? own : [NAME, ...own];
  const version = isCustom ? undefined : getKey(VERSIONS, resource);
  const now = cluster.server.now();
  return {
    columnDefinitions: columns.map(({ name, type, format = "", description = "", priority = 0 }) => ({
      name,
      type,
      format,
      description,
      priority,
    })),
    noRows: own.includes(CREATED_AT) ? null : [],
    rowOf(object) {
      const shown = version ? converted(storedFormOf(cluster, kind, object), version) : object;
      const cells = columns.map(({ cell }) => cell(shown, now));
      return { cells, conditions: !isCustom && resource === "pods" ? rowConditionsOf(object) : undefined };
    },
  };
}

/** A trip through an older version would put an autoscaler's metrics in another order. */
function storedFormOf({ storage }: Cluster, kind: KindSchema, object: KubeObject): KubeObject {
  const { namespace = "", name = "", resourceVersion } = object.metadata;
  const stored = storage.get(storageKeyOf(kind), namespace, name);
  return stored && stored.metadata.resourceVersion === resourceVersion ? stored : object;
}

function printerColumns({ additionalPrinterColumns }: DefinitionVersion): Column<object>[] {
  if (!additionalPrinterColumns?.length) return [{ ...AGE, type: "date" }];
  return additionalPrinterColumns.map(({ jsonPath, ...column }) => {
    const read = compileJsonPath(jsonPath);
    return { ...column, cell: (object, now) => cellOf(column.type, read(object as unknown as Json) ?? null, now) };
  });
}

/** A value of another type than its column's is left out. */
function cellOf(type: string, value: Json, now: Date): Cell {
  if (value === null) return null;
  if (type === "string") return typeof value === "string" ? value : stringifyJson(value);
  if (type === "date") return typeof value === "string" ? since(value, now) : null;
  if (type === "boolean") return typeof value === "boolean" ? value : null;
  if (typeof value === "number") return type === "integer" ? Math.trunc(value) : value;
  return typeof value === "bigint" ? value : null;
}
