import { isObject, type Json, type JsonObject, setKey } from "../../kube/json.ts";
import type { Schema } from "../../schema/node.ts";
import { isKeyed, isWhole } from "../structure.ts";
import { type Entry, ownedBy } from "./entries.ts";
import { difference, type FieldSet, intersection, isMember, union } from "./field-set.ts";
import { fieldsOf, withStructs } from "./fields-of.ts";
import { type FieldScope, inVersion, type Versioned } from "./scope.ts";
import { itemStep, schemaAt } from "./steps.ts";

/** Removes from `merged` what an applier owned `earlier`, and none of `owners` owns now. */
export function prune(scope: FieldScope, merged: JsonObject, earlier: Entry, owners: readonly Entry[]): JsonObject {
  const versionOf = ({ apiVersion }: Entry): string => (scope.convert ? apiVersion : scope.apiVersion);
  const owned = new Map<string, FieldSet>();
  for (const owner of owners) owned.set(versionOf(owner), union(owned.get(versionOf(owner)), ownedBy(owner)));

  const version = versionOf(earlier);
  const whole = inVersion(scope, merged, version);
  if (!whole) return merged;
  const { schema } = whole;
  let unwanted = difference(withStructs(schema, ownedBy(earlier)), withStructs(schema, owned.get(version)));
  unwanted &&= intersection(unwanted, presentIn(whole));

  for (const [otherVersion, fields] of owned) {
    if (!unwanted || otherVersion === version) continue;
    // Only a conversion shows which of these fields another version's managers own, under whatever name.
    const [all, rest] = [merged, without(whole, unwanted)].map((object) => inVersion(scope, object, otherVersion));
    if (!all || !rest) continue;
    const lost = difference(presentIn(all), union(presentIn(rest), withStructs(all.schema, fields)));
    const restored = inVersion(scope, without(all, lost), version);
    unwanted = difference(unwanted, restored && presentIn(restored));
  }
  if (!unwanted) return merged;
  return inVersion(scope, without(whole, unwanted), scope.apiVersion)?.object ?? merged;
}

function presentIn({ schema, object }: Versioned): FieldSet {
  return withStructs(schema, fieldsOf(schema, object));
}

function without({ schema, object }: Versioned, fields: FieldSet): JsonObject {
  return (withoutFields(schema, object, fields) ?? {}) as JsonObject;
}

/** A map or a list that loses its last part becomes null. */
function withoutFields(schema: Schema, value: Json, fields: FieldSet): Json {
  if (!fields || typeof value !== "object" || value === null) return value;
  const remainder = (step: string, part: Json): Json[] =>
    isMember(fields[step]) ? [] : [withoutFields(schemaAt(schema, step), part, fields[step])];

  if (!isObject(value)) {
    const items = isKeyed(schema) ? value.flatMap((item) => remainder(itemStep(schema, item), item)) : [];
    return items.length > 0 ? items : null;
  }
  const result: JsonObject = {};
  for (const [name, field] of Object.entries(isWhole(schema) ? {} : value)) {
    if (field !== undefined) for (const rest of remainder(`f:${name}`, field)) setKey(result, name, rest);
  }
  return Object.keys(result).length > 0 ? result : null;
}
