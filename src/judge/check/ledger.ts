import { parseJson, stringifyJson } from "../../kube/json-text.ts";
import { type Kinds, type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { type Remark, remark } from "../judgement.ts";
import type { Manifest } from "../manifests/manifest.ts";
import type { Shelf } from "../shelf.ts";

/** What one unit has deployed so far: the names, node ports and addresses that are taken. */
export class Ledger {
  readonly #shelf: Shelf;
  readonly #objects = new Map<string, { text: () => string; file: string }>();
  /** The identity and the name of the Service that has each port or address. */
  readonly #holders = new Map<string | number, { key: string; name: string }>();
  readonly #held = new Map<string, (string | number)[]>();

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
  }

  /** The manifest that was deployed under this identity, and its file. */
  find(key: string): { object: KubeObject; file: string } | undefined {
    const entry = this.#objects.get(key);
    return entry && { object: parseJson(entry.text()) as KubeObject, file: entry.file };
  }

  /** Enters an admitted manifest, unless it asks for what another has: that gives the faults. */
  enter(key: string, object: KubeObject, source: Manifest): Remark[] {
    const wishes = kindNameOf(object) === "v1/Service" ? wishesOf(object as unknown as Kinds["v1/Service"]) : [];
    const faults = wishes.flatMap(([field, wish]) => {
      const holder = this.#holders.get(wish);
      if (!holder || holder.key === key) return [];
      return remark(
        "allocation",
        "error",
        `${wish} is already allocated, to the Service ${holder.name} in this deployment`,
        field,
      );
    });
    if (faults.length > 0) return faults;

    this.#objects.set(key, { text: this.#shelf(jsonOf(object, source)), file: source.file });
    for (const released of this.#held.get(key) ?? []) this.#holders.delete(released);
    for (const [, wish] of wishes) this.#holders.set(wish, { key, name: object.metadata.name ?? "" });
    if (wishes.length > 0)
      this.#held.set(
        key,
        wishes.map(([, wish]) => wish),
      );
    return [];
  }
}

function jsonOf(object: KubeObject, { object: written, document, path }: Manifest): string {
  return object === written && path.length === 0 && "json" in document ? document.json : stringifyJson(object);
}

function wishesOf({ spec }: Kinds["v1/Service"]): [field: string, wish: string | number][] {
  const wishes = [
    ...(spec?.ports ?? []).map((port, index) => [`spec.ports[${index}].nodePort`, port?.nodePort] as const),
    ["spec.healthCheckNodePort", spec?.healthCheckNodePort] as const,
    ...(spec?.clusterIPs?.map((address, index) => [`spec.clusterIPs[${index}]`, address] as const) ?? [
      ["spec.clusterIP", spec?.clusterIP] as const,
    ]),
  ];
  // A variable whose value is not known may have another one in each place.
  const isChosen = (wish: unknown): boolean => typeof wish === "number" || /^[\da-f.:]+$/i.test(String(wish));
  return wishes.flatMap(([field, wish]) => (wish && isChosen(wish) ? [[field, wish]] : []));
}
