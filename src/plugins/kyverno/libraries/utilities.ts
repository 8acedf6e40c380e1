import { roundAwayFromZero } from "../../../cel/libraries/extensions/math.ts";
import type { Library } from "../../../cel/libraries/library.ts";
import { awaited } from "../../../cel/replay.ts";
import { isMap, KeyedMap, mapGet } from "../../../cel/values/maps.ts";
import { toil } from "../../../cel/values/meter.ts";
import { type Double, double, type Int, unbox } from "../../../cel/values/numbers.ts";
import { checkedTimestamp, type Duration, FIRST_INSTANT, type Timestamp } from "../../../cel/values/time.ts";
import { CelError, type List, type Value } from "../../../cel/values/value.ts";
import { type Host, hosted } from "./host.ts";

export function timeToolLibrary(): Library {
  return {
    "time.now(): timestamp": hosted(({ context }: Host) =>
      awaited("now", () => checkedTimestamp(BigInt(context.now().getTime()) * 1_000_000n, 0)),
    ),
    // Go rounds a time to whole durations since the year 1.
    "time.truncate(timestamp, duration): timestamp": (time: Timestamp, { nanos: unit }: Duration) =>
      unit > 0n ? checkedTimestamp(time.nanos - ((time.nanos - FIRST_INSTANT) % unit), time.offset) : time,
    "time.toCron(timestamp): string": toCron,
  };
}

export function utilityLibrary(): Library {
  return {
    "parseServiceAccount(string): map(string, string)": parseServiceAccount,
    "user.parseServiceAccount(string): map(string, string)": parseServiceAccount,
    "listObjToMap(list(dyn), list(dyn), string, string): map(string, dyn)": pairUp,
    "transform.listObjToMap(list(dyn), list(dyn), string, string): map(string, dyn)": pairUp,
    "math.round(double, int): double": (value: Double, digits: Int) => {
      const shift = 10 ** Number(digits);
      return double(roundAwayFromZero(unbox(value) * shift) / shift);
    },
    // Kyverno's own, which takes any value, and falls back on an error too.
    "(dyn).orValue(dyn): dyn": { absorbsErrors: true },
  };
}

function toCron({ seconds, offset }: Timestamp): string {
  const local = new Date((seconds + 60 * offset) * 1000);
  return [
    local.getUTCMinutes(),
    local.getUTCHours(),
    local.getUTCDate(),
    local.getUTCMonth() + 1,
    local.getUTCDay(),
  ].join(" ");
}

/** Both parts are empty for any other user. */
function parseServiceAccount(username: string): Value {
  toil(username.length);
  const [, Namespace = "", Name = ""] = /^system:serviceaccount:([^:]*):(.*)$/s.exec(username) ?? [];
  return { Name, Namespace };
}

/** Takes each key from an item of one list, and its value from the item at the same place in the other. */
function pairUp(keyHolders: List, valueHolders: List, keyField: string, valueField: string): Value {
  if (keyHolders.length !== valueHolders.length) return new CelError("listObjToMap() needs two lists of one length");
  toil(16 * keyHolders.length);
  const result = new KeyedMap();
  for (const [index, keyHolder] of keyHolders.entries()) {
    const valueHolder = valueHolders[index] as Value;
    const key = isMap(keyHolder) && mapGet(keyHolder, keyField);
    if (typeof key !== "string" || !isMap(valueHolder)) {
      return new CelError(`listObjToMap() needs lists of maps, and text under "${keyField}" in the first`);
    }
    result.set(key, mapGet(valueHolder, valueField) ?? null);
  }
  return result;
}
