import { allocate } from "./meter.ts";
import type { CelError, List } from "./value.ts";

/** How a list that a schema calls a set or a map compares and joins, when it is the left operand. */
export interface ListBehaviour {
  /** The two lists are of one length. */
  equals(other: List, depth: number): boolean | CelError;
  concat(other: List): List | CelError;
}

type Marked = List & { behaviour?: ListBehaviour };

/** Marks an array that is the caller's own. It stays an array, so all else treats it as a list. */
export function withBehaviour(list: List, behaviour: ListBehaviour): List {
  (list as Marked).behaviour = behaviour;
  return list;
}

export function behaviourOf(list: Marked): ListBehaviour | undefined {
  return list.behaviour;
}

export function concat(list: List, other: List): List | CelError {
  allocate(list.length + other.length);
  return behaviourOf(list)?.concat(other) ?? list.concat(other);
}
