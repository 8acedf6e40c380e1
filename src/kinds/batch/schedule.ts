// The cron dialect of Kubernetes: five fields, or a word such as @daily.
import { parseGoDuration } from "../../kube/values/duration.ts";
import { timeZoneFault } from "../../kube/values/time-zone.ts";

interface CronField {
  readonly title: string;
  readonly least: number;
  readonly most: number;
  /** For the values from `least` on. */
  readonly names?: readonly string[];
}

const FIELDS: readonly CronField[] = [
  { title: "minute", least: 0, most: 59 },
  { title: "hour", least: 0, most: 23 },
  { title: "day of the month", least: 1, most: 31 },
  { title: "month", least: 1, most: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { title: "day of the week", least: 0, most: 6, names: "sun mon tue wed thu fri sat".split(" ") },
];
const WORDS = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const EVERY = "@every ";

/** The server finds two more among the zones' files, though they name no place. */
export function cronZoneFault(name: string): string | undefined {
  return name === "Factory" || name === "posixrules" ? undefined : timeZoneFault(name);
}

export function scheduleFault(text: string): string | undefined {
  const [prefix, zone] = /^(?:CRON_)?TZ=([^ ]*) /.exec(text) ?? [];
  const zoneFault = zone && zone !== "Local" && cronZoneFault(zone);
  if (zoneFault) return zoneFault;

  const schedule = prefix ? text.slice(prefix.length).trim() : text;
  if (schedule.startsWith("@")) {
    const isInterval = schedule.startsWith(EVERY) && parseGoDuration(schedule.slice(EVERY.length)) !== undefined;
    if (isInterval || WORDS.includes(schedule)) return undefined;
    return `expected one of ${WORDS.join(", ")}, or an interval such as "@every 1h30m"`;
  }
  const parts = schedule.trim().split(/\s+/);
  if (parts.length !== FIELDS.length) {
    return "expected 5 fields: minute, hour, day of the month, month, day of the week";
  }
  const wrong = FIELDS.find((field, index) =>
    parts[index]?.split(",").some((range) => range && !isRange(range, field)),
  );
  if (!wrong) return undefined;
  return `expected the ${wrong.title} as *, a number from ${wrong.least} to ${wrong.most}, a range, a list or a step`;
}

function isRange(text: string, field: CronField): boolean {
  const [range = "", step = "1", extra] = text.split("/");
  if (extra !== undefined || !(numberOf(step) > 0)) return false;
  const [from = "", to = from, third] = range.split("-");
  if (from === "*" || from === "?") return true;
  const [first, last] = [positionOf(from, field), positionOf(to, field)];
  return third === undefined && field.least <= first && first <= last && last <= field.most;
}

function positionOf(text: string, { least, names }: CronField): number {
  const index = names?.indexOf(text.toLowerCase()) ?? -1;
  return index < 0 ? numberOf(text) : least + index;
}

function numberOf(text: string): number {
  return /^\+?\d{1,19}$/.test(text) ? Number(text) : Number.NaN;
}
