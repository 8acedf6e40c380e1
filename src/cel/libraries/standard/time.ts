import { LRUCache } from "lru-cache";
import { timeZoneFault } from "../../../kube/values/time-zone.ts";
import { toil } from "../../values/meter.ts";
import { type Duration, SECOND, type Timestamp } from "../../values/time.ts";
import { CelError, shown, type Value } from "../../values/value.ts";
import { forEach, type Library } from "../library.ts";

/** Each reads a Date whose UTC fields show the local time. */
const CLOCK_FIELDS: Record<string, (date: Date) => number> = {
  getFullYear: (date) => date.getUTCFullYear(),
  getMonth: (date) => date.getUTCMonth(),
  getDate: (date) => date.getUTCDate(),
  getDayOfMonth: (date) => date.getUTCDate() - 1,
  getDayOfWeek: (date) => date.getUTCDay(),
  getDayOfYear: (date) => (date.getTime() - new Date(date).setUTCMonth(0, 1)) / 86_400_000,
  getHours: (date) => date.getUTCHours(),
  getMinutes: (date) => date.getUTCMinutes(),
  getSeconds: (date) => date.getUTCSeconds(),
  getMilliseconds: (date) => date.getUTCMilliseconds(),
};

export function timeLibrary(): Library {
  const units = { getHours: 3600n * SECOND, getMinutes: 60n * SECOND, getSeconds: SECOND, getMilliseconds: 1_000_000n };
  return {
    ...forEach(Object.entries(CLOCK_FIELDS), ([name, field]) => ({
      [`(timestamp).${name}(): int`]: (timestamp: Timestamp) => readClock(timestamp, "UTC", field),
      [`(timestamp).${name}(string): int`]: (timestamp: Timestamp, zone: string) => readClock(timestamp, zone, field),
    })),
    ...forEach(Object.entries(units), ([name, unit]) => ({
      [`(duration).${name}(): int`]: ({ nanos }: Duration) => Number(nanos / unit),
    })),
  };
}

function readClock({ seconds, fraction }: Timestamp, zone: string, field: (date: Date) => number): Value {
  const offset = zone === "UTC" || zone === "" || zone === "Local" ? 0 : secondsEast(zone, seconds);
  if (offset === undefined) {
    return new CelError(`unknown time zone ${shown(zone)}: expected one such as Europe/Paris or +05:30`);
  }
  return field(new Date((seconds + offset) * 1000 + Number(fraction / 1_000_000n)));
}

function secondsEast(zone: string, instant: number): number | undefined {
  const [isFixed, hours, minutes] = /^([+-]?\d{1,6}):([+-]?\d{1,6})$/.exec(zone) ?? [];
  if (isFixed) return (Number(hours) * 60 + Number(minutes) * (zone.startsWith("-") ? -1 : 1)) * 60 + 0;
  toil(500);
  const label = offsetFormat(zone)?.format(instant * 1000);
  if (!label) return undefined;
  const [, sign = "+", h = 0, m = 0, s = 0] = /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(label) ?? [];
  return Number(`${sign}1`) * (Number(h) * 3600 + Number(m) * 60 + Number(s));
}

let formats: LRUCache<string, Intl.DateTimeFormat> | undefined;

function offsetFormat(timeZone: string): Intl.DateTimeFormat | undefined {
  formats ??= new LRUCache({ max: 32 });
  if (formats.has(timeZone)) return formats.get(timeZone);
  toil(20_000);
  if (timeZoneFault(timeZone)) return undefined;
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  formats.set(timeZone, format);
  return format;
}
