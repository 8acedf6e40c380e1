import { isObject, type Json } from "../../kube/json.ts";
import { itemKey, keyField } from "../../schema/list-keys.ts";
import type { Schema } from "../../schema/node.ts";
import type { Check } from "../../schema/select.ts";

/** A set's items, and the keys of a map list's, must differ. Only the first repeat of each is reported. */
export function listTypeCheck(list: Schema): Check | undefined {
  const { listType, listMapKeys = [] } = list;
  if (listType !== "set" && listType !== "map") return undefined;
  const shown = (item: Json): Json | undefined =>
    listType === "set" ? item : listMapKeys.map((name) => `${name}=${keyField(list, item, name) ?? ""}`).join(", ");

  return (items, errors) => {
    if (!Array.isArray(items)) return;
    const stray = listType === "map" ? items.findIndex((item) => item !== null && !isObject(item)) : -1;
    if (stray >= 0) return errors.invalid(stray, items[stray], "expected an object, as this list is keyed");
    if (items.length < 2) return;
    const counts = new Map<unknown, number>();
    items.forEach((item, index) => {
      const key = itemKey(list, item);
      const count = counts.get(key) ?? 0;
      counts.set(key, count + 1);
      if (count === 1) errors.duplicate(index, shown(item));
    });
  };
}
