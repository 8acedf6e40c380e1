import { equals } from "../../../cel/values/compare.ts";
import { withBehaviour } from "../../../cel/values/lists.ts";
import { toil } from "../../../cel/values/meter.ts";
import { CelError, type List, type Value } from "../../../cel/values/value.ts";
import { getKey } from "../../../kube/json.ts";
import { stringifyJson } from "../../../kube/json-text.ts";
import { SchemaObject } from "./schema-object.ts";

/**
 * `x-kubernetes-list-type: set`: `==` ignores order, and `+` adds only what is new. Like the server, it looks the other
 * list's items up among its own as they are `stored`, so a set of dates or of whole `number`s equals no list.
 */
export function asSet(list: List, stored: List): List {
  const members = (): Set<Value> => {
    toil(16 * stored.length);
    return new Set(stored);
  };
  return withBehaviour(list, {
    equals(other) {
      const known = members();
      return refuseContainers(other) ?? other.every((item) => known.has(item));
    },
    concat(other) {
      const known = members();
      const added = other.filter((item) => !known.has(item) && known.add(item));
      return refuseContainers([...stored, ...other]) ?? asSet([...list, ...added], [...stored, ...added]);
    },
  });
}

function refuseContainers(items: List): CelError | undefined {
  const hasContainer = items.some((item) => item instanceof SchemaObject || Array.isArray(item));
  return hasContainer ? new CelError("a set of objects or lists cannot be compared or joined") : undefined;
}

/** `x-kubernetes-list-type: map`: `==` pairs items by key, and `+` replaces those whose key comes again. */
export function asKeyedList(list: List, keyNames: readonly string[]): List {
  const keyOf = (item: Value): string => {
    toil(64);
    return stringifyJson(
      keyNames.map((name) => (item instanceof SchemaObject ? (getKey(item.json, name) ?? null) : null)),
    );
  };
  return withBehaviour(list, {
    equals(other, depth) {
      const byKey = new Map(list.map((item) => [keyOf(item), item]));
      for (const item of other) {
        const mine = byKey.get(keyOf(item));
        const result = mine !== undefined && equals(mine, item, depth);
        if (result !== true) return result;
      }
      return true;
    },
    concat(other) {
      const positions = new Map(list.map((item, index) => [keyOf(item), index]));
      const joined = [...list];
      for (const item of other) joined[positions.get(keyOf(item)) ?? joined.length] = item;
      return asKeyedList(joined, keyNames);
    },
  });
}
