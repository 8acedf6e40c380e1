import { lazy } from "../../kube/awaitable.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { refusal } from "../errors.ts";
import type { List } from "../request.ts";
import type { Format } from "./accept.ts";

const STAND_INS = /^(deprecated\.daemonset\.template\.generation$|autoscaling\.alpha\.kubernetes\.io\/)/;
const INCLUDED = ["Metadata", "Object", "None"];
const OBJECT_FORMS = inEachVersion("Table", "PartialObjectMetadata");
const LIST_FORMS = inEachVersion("Table", "PartialObjectMetadataList");

const loadTables = lazy(() => import("../tables/table.ts"));

/** The other forms in which a client may ask for the answer to a verb. */
export function formsOf(verb: string): readonly string[] {
  return verb === "list" || verb === "deletecollection" ? LIST_FORMS : OBJECT_FORMS;
}

function inEachVersion(...kinds: string[]): string[] {
  return kinds.flatMap((kind) => [`meta.k8s.io/v1/${kind}`, `meta.k8s.io/v1beta1/${kind}`]);
}

interface Form {
  readonly isList?: boolean;
  readonly isBookmark?: boolean;
  /** A watch names its columns only once. */
  readonly omitsColumns?: boolean;
}

/** An object or a list as a Table, or with only its metadata. */
export async function inForm(
  call: Call,
  { as, apiVersion }: Format,
  body: KubeObject | List,
  { isList, isBookmark, omitsColumns }: Form,
): Promise<object> {
  const objects = isList ? (body as List).items : [body as KubeObject];
  const partial = (object: KubeObject): object => ({
    kind: "PartialObjectMetadata",
    apiVersion,
    metadata: metadataOf(object),
  });
  if (as !== "Table")
    return isList
      ? { kind: as, apiVersion, metadata: body.metadata, items: objects.map(partial) }
      : partial(body as KubeObject);

  const included = call.request.query.get("includeObject") || "Metadata";
  if (!INCLUDED.includes(included)) throw refusal(400, `includeObject: expected one of ${INCLUDED.join(", ")}`);
  const { columnDefinitions: columns, noRows, rowOf } = (await loadTables()).tableFor(call);
  const columnDefinitions = omitsColumns ? null : columns;
  const rows = (isBookmark ? [] : objects).map((object) => ({
    ...rowOf(object),
    object: included === "None" ? null : included === "Object" ? object : partial(object),
  }));
  const metadata = isList ? body.metadata : { resourceVersion: body.metadata.resourceVersion };
  return { kind: "Table", apiVersion, metadata, columnDefinitions, rows: rows.length > 0 ? rows : noRows };
}

/** Without the annotations that stand in for fields, which the server adds only as it writes a whole object. */
function metadataOf({ kind, metadata }: KubeObject): object {
  if (kind !== "DaemonSet" && kind !== "HorizontalPodAutoscaler") return metadata;
  const kept = Object.entries(metadata.annotations ?? {}).filter(([key]) => !STAND_INS.test(key));
  return { ...metadata, annotations: kept.length > 0 ? Object.fromEntries(kept) : undefined };
}
