import { type Json, type JsonObject, setKey } from "../kube/json.ts";
import { Bytes } from "./values/bytes.ts";
import { isMap, KeyedMap, mapGet, mapKeys } from "./values/maps.ts";
import { descend, LimitError, meter, toil } from "./values/meter.ts";
import { narrow, numeric, Uint } from "./values/numbers.ts";
import { Optional } from "./values/optional.ts";
import { Struct } from "./values/struct.ts";
import { Duration, Timestamp } from "./values/time.ts";
import { CelError, isList, typeName, type Value } from "./values/value.ts";

/** Not checked against RFC 6902: `op` may be any text, and what it needs may be missing. */
export interface PatchOperation {
  op: string;
  path: string;
  from?: string;
  value?: Json;
}

/**
 * How far `Object...{}` is understood. Before 1.37 the API server converts only the outermost list or map in a field or
 * in a patch's value, and stumbles over what it left unconverted. `unchecked` takes all that JSON has a form for.
 */
export type Initialisers = "outermost" | "nested" | "unchecked";

/** The result of an `applyConfiguration` expression as JSON, which shares nothing with the bindings. */
export function toApplyConfiguration(result: Value, initialisers: Initialisers): JsonObject | CelError {
  return converting(result, () => {
    if (typeName(result) !== "Object") throw mismatch("the result", "Object", result);
    if (initialisers === "unchecked") return toJson(result, undefined, 0) as JsonObject;
    const configuration = toJson(result, "Object", 0) as JsonObject;
    checkInitialiser(result, "Object", { isMerged: true, initialisers });
    return configuration;
  });
}

/** The result of a `jsonPatch` expression as JSON, which shares nothing with the bindings. */
export function toJsonPatch(result: Value, initialisers: Initialisers): PatchOperation[] | CelError {
  return converting(result, () => {
    if (!isList(result)) throw mismatch("the result", "a list of JSONPatch", result);
    return result.map((item) => toOperation(item, initialisers));
  });
}

/** For a library's function, within an evaluation. */
export function toPlainJson(value: Value): Json | CelError {
  try {
    return toJson(value, undefined, 0);
  } catch (error) {
    if (error instanceof CelError && !(error instanceof LimitError)) return error;
    throw error;
  }
}

function toOperation(item: Value, initialisers: Initialisers): PatchOperation {
  if (!(item instanceof Struct) || item.typeName !== "JSONPatch") throw mismatch("an item", "JSONPatch", item);
  const [op = "", path = "", from] = ["op", "path", "from"].map((name) => {
    const text = item.get(name);
    if (text !== undefined && typeof text !== "string") throw mismatch(`JSONPatch's ${name}`, "string", text);
    return text;
  });
  const operation: PatchOperation = from ? { op, path, from } : { op, path };
  const value = item.get("value");
  if (value === undefined) return operation;
  const place = value instanceof Struct && initialisers !== "unchecked" ? value.typeName : undefined;
  operation.value = toJson(value, place, 0);
  if (place) checkInitialiser(value, place, { isMerged: false, initialisers });
  else if (initialisers === "outermost" && holdsInitialiser(value)) throw new NestedInitialiser();
  return operation;
}

/** The API server's conversion panics on this. */
export class NestedInitialiser extends CelError {
  constructor() {
    super(
      "before Kubernetes 1.37, a JSON Patch's value cannot be a list or map of Object...{}: write maps, or add one at a time",
    );
  }
}

function holdsInitialiser(value: Value): boolean {
  if (isList(value)) return value.some(holdsInitialiser);
  if (!(value instanceof KeyedMap)) return false;
  return value instanceof Struct || value.keys().some((key) => holdsInitialiser(value.get(key) ?? null));
}

interface Conversion {
  /** A patch's value goes through JSON instead, which has a form for two more types. */
  readonly isMerged: boolean;
  readonly initialisers: Initialisers;
}

function checkInitialiser(value: Value, place: string, conversion: Conversion, isNested = false): void {
  const { isMerged, initialisers } = conversion;
  const isForeign = value instanceof Uint || value instanceof Bytes;
  if (value === null || value instanceof Duration || value instanceof Timestamp || (isMerged && isForeign)) {
    throw new CelError(
      `${place} cannot be ${value === null ? "null: remove it with a JSON Patch" : `of type ${typeName(value)}`}`,
    );
  }
  if (isList(value)) for (const item of value) checkInitialiser(item, place, conversion, true);
  if (!(value instanceof KeyedMap)) return;
  const isStruct = value instanceof Struct;
  if (isNested && !isStruct && initialisers === "outermost")
    throw new CelError(`a map cannot stand in a list or another map: write ${place}{...}`);
  for (const key of value.keys()) checkInitialiser(value.get(key) ?? null, `${place}.${key}`, conversion, !isStruct);
}

/** `place` is the name that an `Object...{}` must have here, if the server checks it. */
function toJson(value: Value, place: string | undefined, depth: number): Json {
  if (typeof value === "string") toil(value.length);
  if (typeof value !== "object" || value === null) {
    if (typeof value === "number" && !Number.isFinite(value)) throw new CelError(`JSON has no form for ${value}`);
    return value;
  }
  if (isList(value)) {
    descend(depth, 8 * value.length);
    return value.map((item) => toJson(item, place, depth + 1));
  }
  if (isMap(value)) {
    const isStruct = value instanceof Struct;
    if (isStruct && place && value.typeName !== place) throw mismatch("an initialiser", place, value);
    const keys = mapKeys(value);
    const object: JsonObject = {};
    descend(depth, 8 * keys.length);
    for (const key of keys) {
      if (typeof key !== "string") throw mismatch("a map's key", "string", key);
      setKey(object, key, toJson(mapGet(value, key) ?? null, isStruct && place ? `${place}.${key}` : place, depth + 1));
    }
    return object;
  }
  const magnitude = numeric(value);
  if (magnitude !== undefined) return typeof magnitude === "bigint" ? narrow(magnitude) : magnitude;
  if (value instanceof Bytes) return toJson(btoa(value.octets), place, depth);
  if (value instanceof Duration || value instanceof Timestamp) return value.toString();
  descend(depth, 0);
  if (value instanceof Optional && value.value !== undefined) return toJson(value.value, undefined, depth + 1);
  throw value instanceof CelError ? value : new CelError(`JSON has no form for a value of type ${typeName(value)}`);
}

function converting<T>(result: Value, convert: () => T): T | CelError {
  if (result instanceof CelError) return result;
  const { work } = meter;
  meter.work = 0;
  try {
    return convert();
  } catch (error) {
    if (error instanceof CelError) return error;
    throw error;
  } finally {
    meter.work = work;
  }
}

function mismatch(what: string, wanted: string, value: Value): CelError {
  return new CelError(`type mismatch: ${what} must be ${wanted}, but is ${typeName(value)}`);
}
