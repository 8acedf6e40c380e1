import type { ClusterReader } from "../../../cluster/reader.ts";
import { sorted } from "../../../cluster/store.ts";
import { loadTable } from "../../../kinds/index.ts";
import type { Table } from "../../../kinds/tables/table.ts";
import { parseJson, stringifyJson } from "../../../kube/json-text.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../../kube/objects.ts";
import { ResourceError } from "../../../kube/resource-error.ts";
import { stored } from "../../../pipeline/load/stored-resource.ts";
import type { Pipeline } from "../../../pipeline/pipeline.ts";
import { nearestTo, type Unit } from "../../repository/unit.ts";
import { detached, type Shelf } from "../../shelf.ts";

interface Item {
  readonly unit: Unit;
  readonly text: () => string;
  readonly table: Table;
  /** There once it has been looked up. `null` if no cluster could hold it. */
  object?: KubeObject | null;
}

interface Kind {
  /** By namespace, and then by name. Several units may each have their own. */
  readonly items: Map<string, Map<string, Item[]>>;
  readonly lists: Map<string, readonly KubeObject[]>;
  isContested: boolean;
  listedFor?: Unit;
}

/** The inputs that rules can look up. Each stays on the shelf until one does. */
export class Stock {
  readonly #kinds = new Map<string, Kind>();
  readonly #shelf: Shelf;
  readonly #pipeline: () => Pipeline;

  constructor(shelf: Shelf, pipeline: () => Pipeline) {
    this.#shelf = shelf;
    this.#pipeline = pipeline;
  }

  /** `namespace` is empty for a cluster-scoped object. */
  async add(unit: Unit, written: KubeObject, namespace: string): Promise<void> {
    const table = await loadTable(this.#pipeline().environment.schemas.find(written.apiVersion, written.kind));
    const object = { ...written, metadata: { ...written.metadata, namespace: namespace || undefined } };
    const text = stringifyJson(object);
    const [space, name] = [detached(namespace), detached(object.metadata.name ?? "")];
    const key = keyOf(kindNameOf(object));
    const kind: Kind = this.#kinds.get(key) ?? { items: new Map(), lists: new Map(), isContested: false };
    const named = kind.items.get(space) ?? new Map<string, Item[]>();
    const others = named.get(name) ?? [];
    others.push({ unit, text: this.#shelf(text), table });
    kind.isContested ||= others.length > 1;
    kind.items.set(space, named.set(name, others));
    this.#kinds.set(key, kind);
  }

  /** The kind and name of the first input that `isWanted` takes, in any namespace. */
  find(isWanted: (kind: string, name: string) => boolean): string | undefined {
    for (const [key, { items }] of this.#kinds) {
      const kind = key.slice(key.indexOf("/") + 1);
      for (const named of items.values())
        for (const name of named.keys()) if (isWanted(kind, name)) return `${kind} ${name}`;
    }
    return undefined;
  }

  readerFor(unit: Unit): ClusterReader {
    return {
      get: (kindName, name, namespace) => {
        const items = this.#kinds.get(keyOf(kindName))?.items;
        const namesakes = items?.get(namespace)?.get(name) ?? items?.get("")?.get(name);
        return namesakes && this.#open(nearestTo(unit, namesakes));
      },
      list: (kindName, namespace) => {
        const kind = this.#kinds.get(keyOf(kindName));
        return kind ? this.#list(kind, namespace, unit) : [];
      },
    };
  }

  #list(kind: Kind, namespace: string, unit: Unit): readonly KubeObject[] {
    if (kind.isContested && kind.listedFor !== unit) kind.lists.clear();
    kind.listedFor = unit;
    let list = kind.lists.get(namespace);
    if (!list) {
      const spaces = namespace === "" ? [...kind.items.keys()] : ["", namespace];
      const all = spaces.flatMap((space) => [...(kind.items.get(space)?.values() ?? [])]);
      list = sorted(all.flatMap((namesakes) => this.#open(nearestTo(unit, namesakes)) ?? []));
      kind.lists.set(namespace, list);
    }
    return list;
  }

  #open(item: Item): KubeObject | undefined {
    if (item.object !== undefined) return item.object ?? undefined;
    const { environment, server } = this.#pipeline();
    try {
      item.object = stored(parseJson(item.text()) as KubeObject, item.table, environment.schemas, server, []);
    } catch (error) {
      // It is denied when its own turn comes.
      if (!(error instanceof ResourceError)) throw error;
      item.object = null;
    }
    return item.object ?? undefined;
  }
}

function keyOf(kindName: string): string {
  const { group, kind } = parseKindName(kindName);
  return `${group}/${kind}`;
}
