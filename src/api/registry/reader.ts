import type { ClusterReader } from "../../cluster/reader.ts";
import { sorted } from "../../cluster/store.ts";
import { after } from "../../kube/awaitable.ts";
import { deepFreeze } from "../../kube/json.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { answerReview } from "../access/rbac.ts";
import type { Cluster } from "../cluster.ts";
import { storageKeyOf } from "./traits.ts";
import { convert, present, presentAll } from "./versions.ts";

/** Lets admission look up what is stored. The cluster is asked for late, as it needs the admission to exist. */
export function storageReader(clusterOf: () => Cluster): ClusterReader {
  const find = (name: string): KindSchema | undefined => {
    const slash = name.lastIndexOf("/");
    return clusterOf().schemas.find(name.slice(0, slash), name.slice(slash + 1));
  };
  return {
    get(kindName, name, namespace) {
      const [cluster, kind] = [clusterOf(), find(kindName)];
      const stored = kind && cluster.storage.get(storageKeyOf(kind), namespace, name);
      return stored && after(present(cluster, kind, stored), deepFreeze);
    },
    list(kindName, namespace) {
      const [cluster, kind] = [clusterOf(), find(kindName)];
      if (!kind) return [];
      const stored = cluster.storage.list(storageKeyOf(kind), kind.namespaced ? namespace : "");
      const ordered = kind.namespaced && !namespace ? sorted([...stored]) : stored;
      return after(presentAll(cluster, kind, ordered), deepFreeze);
    },
    convert: (object, apiVersion) => convert(clusterOf(), object, apiVersion),
    authorize: (review) => answerReview(clusterOf().storage, review),
  };
}
