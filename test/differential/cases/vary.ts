import { isObject } from "../../../src/kube/json.ts";
import { type Edit, edited, fieldOf, type Path, places } from "../edits.ts";
import type { Random } from "../random.ts";
import { childShape, type Shape } from "./shapes.ts";
import * as values from "./values.ts";

const LEFT_ALONE = [
  // These address the request.
  /^(apiVersion|kind|metadata|metadata\.namespace|(deleteOptions\.)?dryRun\b.*)$/,
  // These are for storage and field management, which `admit()` does not stand in for.
  /^metadata\.(uid|resourceVersion|managedFields|selfLink|creationTimestamp)\b/,
  /^((deleteOptions\.)?preconditions|spec\.boundObjectRef)\b/,
];
const RARELY_VARIED = /^(metadata|status)\b/;
const DEEPEST_NEW_FIELD = 5;

const SCALARS = {
  integer: values.INTEGERS,
  number: [...values.INTEGERS, 0.5, -1.5],
  boolean: [true, false],
  quantity: values.QUANTITIES,
  "int-or-string": values.INTS_OR_STRINGS,
  bytes: values.BYTES,
  time: values.TIMES,
};

const shapeAt = (shape: Shape, path) => path.reduce(childShape, shape);

const signature = (field: string, shape: Shape) => `${field} ${shape.type} ${Object.keys(shape.fields ?? {})}`;

/** Draws a few edits of an object. With a `focus`, most are at or under that path. */
export type Vary = (object, shape: Shape, options?: { keepsName?: boolean; focus?: Path }) => Edit[];

/** Values migrate from these objects to others, by field name. */
export function createVarier(lenders: { object; shape: Shape }[]): (random: Random) => Vary {
  const seen = new Map<string, unknown[]>();
  for (const { object, shape } of lenders) {
    for (const { path, value } of places(object)) {
      const found = shapeAt(shape, path);
      const key = found && signature(fieldOf(path), found);
      if (key) seen.set(key, [...(seen.get(key) ?? []), value]);
    }
  }
  return (random) => varierOf(random, seen);
}

function varierOf({ chance, pick }: Random, seen: Map<string, unknown[]>): Vary {
  function newKey(field: string): string {
    return pick((chance(0.7) && values.keysFor(field)) || values.ODD_STRINGS);
  }

  function newValue(field: string, shape: Shape, depth = 0) {
    const borrowed = seen.get(signature(field, shape));
    // Within a new subtree most values are sound, or its first fault would hide the rules behind it.
    if (borrowed && chance(depth ? 0.75 : 0.3)) return pick(borrowed);
    const some = (make) => Array.from({ length: pick([0, 1, 1, 1, 2]) }, make);
    if (shape.type === "array") return some(() => newValue(field, shape.item, depth + 1));
    if (shape.type === "map") {
      return Object.fromEntries(some(() => [newKey(field), newValue(field, shape.item, depth + 1)]));
    }
    if (shape.type === "object") {
      const all = depth > DEEPEST_NEW_FIELD ? [] : Object.entries(shape.fields);
      const kept = all.filter(([name]) => chance(shape.required?.includes(name) ? 0.9 : 1.5 / (all.length + 1)));
      return Object.fromEntries(kept.map(([name, child]) => [name, newValue(name, child, depth + 1)]));
    }
    const likely = shape.choices ?? values.stringsFor(field) ?? (depth ? ["a", "b"] : undefined);
    return pick(SCALARS[shape.type] ?? ((chance(0.7) && likely) || values.ODD_STRINGS));
  }

  function editAt(path, value, shape: Shape | undefined): Edit {
    const field = fieldOf(path);
    if (path.length > 0 && (!shape || chance(0.2))) return { path };
    if (path.length > 0 && chance(0.06)) return { path, value: pick(values.WRONG_TYPES) };
    if (Array.isArray(value) && shape.type === "array" && chance(0.85)) {
      const item = value.length > 0 && chance(0.5) ? pick(value) : newValue(field, shape.item);
      return { path: [...path, value.length], value: item };
    }
    if (isObject(value) && shape.type === "map") {
      return { path: [...path, newKey(field)], value: newValue(field, shape.item) };
    }
    if (isObject(value) && shape.type === "object") {
      const name = pick(Object.keys(shape.fields));
      if (!name || chance(0.01)) return { path: [...path, "misspelt"], value: 1 };
      return { path: [...path, name], value: newValue(name, shape.fields[name]) };
    }
    return { path, value: newValue(field, shape) };
  }

  function draw(object, shape: Shape, keepsName: boolean, focus: Path): Edit {
    const focused = focus.reduce((node, step) => node?.[step], object);
    const all = [...(focused === undefined ? places(object) : places(focused, focus))];
    // A struct has many fields to add, so it is drawn more often than a scalar.
    const weighted = [...all, ...all.filter(({ value }) => isObject(value))];
    for (;;) {
      const { path, value } = pick(weighted);
      const edit = editAt(path, value, shapeAt(shape, path));
      if (touchesWhatIsLeftAlone(edit) || (keepsName && edit.path.join(".") === "metadata.name")) continue;
      if (focus.length > 0 || !RARELY_VARIED.test(edit.path.join(".")) || chance(0.3)) return edit;
    }
  }

  return (object, shape, { keepsName = false, focus = [] } = {}) => {
    const edits: Edit[] = [];
    for (let left = pick([1, 1, 1, 2, 2, 3]); left > 0; left--) {
      edits.push(draw(edits.length > 0 ? edited(object, edits) : object, shape, keepsName, chance(0.85) ? focus : []));
    }
    return edits;
  };
}

function touchesWhatIsLeftAlone({ path, value }: Edit): boolean {
  return [...places(value, path)].some((place) => LEFT_ALONE.some((pattern) => pattern.test(place.path.join("."))));
}
