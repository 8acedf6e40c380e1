import { copy, isObject, setKey } from "../../../src/kube/json.ts";
import type { Random } from "../../differential/random.ts";
import { FORMAT_SAMPLES, KEYS, METADATA, NAMES, NUMBERS, ODD_KEYWORDS, PATTERNS, STRINGS } from "./samples.ts";

const SCALARS = ["string", "string", "integer", "number", "boolean", "int-or-string", "any"];
const CONTAINERS = ["object", "object", "map", "array", "array", "set", "keyed", "embedded"];
const BOUNDS = [0, 1, 2, 5, -1, 0.5, 1.5, -2.5, 10, 2 ** 53, 9007199254740993n, 1e19];

/** Draws the schemas of CRDs, and values that nearly fit them. */
export function createGenerator({ chance, pick }: Random) {
  const some = (make, most = 3) => Array.from({ length: pick([0, 1, 1, 2, 2, 3, 4]) % (most + 1) }, make);
  const sometimes = (probability, makers) =>
    Object.fromEntries(Object.keys(makers).flatMap((name) => (chance(probability) ? [[name, makers[name]()]] : [])));
  const [count, name, yes] = [() => pick([0, 1, 2, 3]), () => pick(NAMES), () => true];
  const mapOf = (make, names = NAMES) => Object.fromEntries(some(() => [pick(names), make()]));

  function constraints(node, depth) {
    const own = () => (node.properties && chance(0.9) ? (pick(Object.keys(node.properties)) ?? "a") : name());
    const bound = () => pick(BOUNDS);
    const text = { minLength: count, maxLength: count, pattern: () => pick(PATTERNS) };
    const numeric = { minimum: bound, maximum: bound, multipleOf: () => pick([1, 2, 3, 0.1, 0.5, 0.01, 2.5, 0, -2]) };
    const lists = { minItems: count, maxItems: count };
    const objects = { minProperties: count, maxProperties: count, required: () => some(own) };
    const ofType = { string: text, integer: numeric, number: numeric, array: lists, object: objects };
    const branch = () => ({
      ...constraints(node, depth + 1),
      ...constraints(node, 2),
      ...(node.items && chance(0.4) && { items: constraints(node.items, depth + 1) }),
      ...(node.properties && chance(0.5) && { properties: constrained(node.properties, own(), depth + 1) }),
    });
    const branches = () => [branch(), ...some(branch, 2)];
    return {
      ...sometimes(0.25, ofType[node.type] ?? { ...text, ...numeric }),
      ...sometimes(0.02, { ...text, ...numeric, ...lists, ...objects }),
      ...sometimes(ofType[node.type] === numeric ? 0.2 : 0.01, { exclusiveMinimum: yes, exclusiveMaximum: yes }),
      ...sometimes(node.type === "string" ? 0.25 : 0.05, { format: () => pick(Object.keys(FORMAT_SAMPLES)) }),
      ...sometimes(0.08, { enum: () => [value(node), ...some(() => value(node))] }),
      ...sometimes(depth < 2 ? 0.05 : 0, { anyOf: branches, oneOf: branches, allOf: branches, not: branch }),
    };
  }

  const constrained = (properties, key, depth) => ({ [key]: constraints(properties[key] ?? {}, depth) });

  function structure(depth) {
    const child = () => schema(depth + 1);
    const open = sometimes(0.15, { "x-kubernetes-preserve-unknown-fields": yes });
    const type = pick(depth > 2 || chance(0.25 + depth * 0.2) ? SCALARS : CONTAINERS);
    switch (type) {
      case "any":
        return { "x-kubernetes-preserve-unknown-fields": true, ...sometimes(0.1, { properties: () => mapOf(child) }) };
      case "int-or-string":
        return { "x-kubernetes-int-or-string": true };
      case "object":
        return { type, properties: mapOf(child), ...open, ...sometimes(0.05, { additionalProperties: yes }) };
      case "map":
        return { type: "object", additionalProperties: chance(0.15) ? chance(0.6) : child(), ...open };
      case "array":
        return { type, items: child(), ...open };
      case "set": {
        const items = child();
        if (items.type === "object") items["x-kubernetes-map-type"] = "atomic";
        return { type: "array", items, "x-kubernetes-list-type": "set" };
      }
      case "keyed": {
        const keys = pick([["k"], ["k"], ["k", "j"]]);
        const properties = { ...mapOf(child), ...Object.fromEntries(keys.map((key) => [key, schema(3)])) };
        const items = { type: "object", properties, required: keys.filter((key) => !("default" in properties[key])) };
        return { type: "array", items, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys };
      }
      case "embedded": {
        const text = (usual) => () => ({
          type: "string",
          ...sometimes(0.3, { default: () => usual, maxLength: count }),
        });
        const labels = () => ({
          type: "object",
          additionalProperties: { type: "string", nullable: true },
          ...sometimes(0.3, { default: () => ({}) }),
        });
        const metadata = () => ({
          type: "object",
          ...sometimes(0.4, {
            properties: () => sometimes(0.6, { name: text("n"), labels }),
            default: () => pick(METADATA),
          }),
        });
        const properties = {
          ...mapOf(child),
          ...sometimes(0.3, { apiVersion: text("v1"), kind: text("K"), metadata }),
        };
        return { type: "object", "x-kubernetes-embedded-resource": true, properties, ...open };
      }
      default:
        return { type };
    }
  }

  /** Mostly one that a CRD may have. */
  function schema(depth = 0) {
    const node = structure(depth);
    return { ...constraints(node, 0), ...node, ...sometimes(0.15, { nullable: yes, default: () => value(node) }) };
  }

  function anything(depth = 0) {
    const inner = () => anything(depth + 1);
    if (depth < 2 && chance(0.3)) return chance(0.5) ? some(inner) : mapOf(inner);
    return pick([pick(STRINGS), pick(NUMBERS), chance(0.5), null]);
  }

  function value(node) {
    if (!isObject(node) || chance(0.04)) return anything();
    if (chance(0.05)) return null;
    if (node.enum && chance(0.6)) return copy(pick(node.enum));
    switch (node["x-kubernetes-int-or-string"] ? pick(["string", "integer"]) : node.type) {
      case "string":
        return pick(FORMAT_SAMPLES[node.format as string] ?? STRINGS);
      case "integer":
        return pick(chance(0.7) ? [0, 1, 2, 3, 6] : NUMBERS);
      case "number":
        return pick(NUMBERS);
      case "boolean":
        return chance(0.5);
      case "array": {
        const items = some(() => value(node.items));
        return items.length > 0 && chance(0.2) ? [...items, copy(pick(items))] : items;
      }
      case "object":
        return objectValue(node);
      default:
        return anything();
    }
  }

  function objectValue({ properties = {}, additionalProperties, ...node }) {
    const object =
      additionalProperties !== undefined || chance(0.15) ? mapOf(() => value(additionalProperties), KEYS) : {};
    for (const key in properties) if (chance(0.8)) setKey(object, key, value(properties[key]));
    if (!node["x-kubernetes-embedded-resource"]) return object;
    const header = sometimes(0.9, {
      apiVersion: () => (chance(0.85) ? "v1" : pick(["a/v1", "a/b/c", "", "/", 1, null])),
      kind: () => (chance(0.85) ? "Pod" : pick(["a b", "", "1a", "a-B", true, null])),
      metadata: () => copy(pick(METADATA)),
    });
    return { ...object, ...header };
  }

  /** The value with one part of it drawn anew, added or moved. */
  function changed(node, old) {
    if (Array.isArray(old) && old.length > 0 && chance(0.8)) {
      const at = pick([...old.keys()]);
      const edited = old.map((item, index) => (index === at ? changed(node?.items, item) : item));
      return pick([edited, edited, [...old].reverse(), [value(node?.items), ...old], old.slice(1)]);
    }
    if (!isObject(old) || chance(0.1)) return value(node);
    const key = pick([...Object.keys(old), ...Object.keys(node?.properties ?? {}), name()]);
    const field = node?.properties?.[key] ?? node?.additionalProperties;
    return { ...old, [key]: chance(0.15) ? undefined : changed(field, Object.hasOwn(old, key) ? old[key] : 0) };
  }

  /** Sets one keyword somewhere in a schema, most often against the rules. */
  function spoil(node) {
    const { properties = {}, items, additionalProperties, not, allOf = [], anyOf = [], oneOf = [] } = node;
    const children = [...Object.values(properties), items, additionalProperties, not, ...allOf, ...anyOf, ...oneOf];
    const child = pick(children.filter(isObject));
    if (child && chance(0.65)) return spoil(child);
    const keyword = pick(Object.keys(ODD_KEYWORDS));
    node[keyword] = copy(pick(ODD_KEYWORDS[keyword]));
  }

  return { schema, value, changed, spoil };
}
