import type { LabelSelector } from "../../../schemas/types/meta-v1.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { formatSelector } from "../../kube/selector.ts";

export type Cell = string | number | bigint | boolean | null;

/** A column of what `kubectl get` prints. */
export interface Column<T> {
  readonly name: string;
  readonly type: string;
  readonly format?: string;
  readonly description?: string;
  /** Above 0, it is shown only with `-o wide`. */
  readonly priority?: number;
  cell(object: T & ObjectHeader, now: Date): Cell;
}

/** By the resource's name. The first column, the name, is left out. */
export type Columns = Record<string, readonly Column<never>[]>;

export const NONE = "<none>";
export const UNSET = "<unset>";

const [MINUTE, HOUR, DAY, YEAR] = [60, 3600, 86_400, 365 * 86_400];
const UNITS = { s: 1, m: MINUTE, h: HOUR, d: DAY, y: YEAR };
/** Below each bound, the units in which a duration is shown. */
const PRECISION: [number, ...(keyof typeof UNITS)[]][] = [
  [2 * MINUTE, "s"],
  [10 * MINUTE, "m", "s"],
  [3 * HOUR, "m"],
  [8 * HOUR, "h", "m"],
  [2 * DAY, "h"],
  [8 * DAY, "d", "h"],
  [2 * YEAR, "d"],
  [8 * YEAR, "y", "d"],
];

export const NAME: Column<object> = {
  name: "Name",
  type: "string",
  format: "name",
  cell: ({ metadata }) => metadata.name ?? "",
};
export const AGE: Column<object> = text("Age", ({ metadata }, now) => since(metadata.creationTimestamp, now));

/** Types the cells of one kind's columns. */
export function columns<T>(...list: Column<T>[]): readonly Column<never>[] {
  return list;
}

export function text<T>(name: string, cell: (object: T & ObjectHeader, now: Date) => Cell | undefined): Column<T> {
  return { name, type: "string", cell: (object, now) => cell(object, now) ?? "" };
}

export function count<T>(name: string, cell: (object: T & ObjectHeader) => number | undefined): Column<T> {
  return { name, type: "integer", cell: (object) => cell(object) ?? 0 };
}

export function flag<T>(name: string, cell: (object: T & ObjectHeader) => Cell | undefined): Column<T> {
  return { name, type: "boolean", cell: (object) => cell(object) ?? false };
}

export function wide<T>(name: string, cell: (object: T & ObjectHeader, now: Date) => Cell | undefined): Column<T> {
  return { ...text(name, cell), priority: 1 };
}

export function since(time: string | null | undefined, now: Date): string {
  return time ? duration((now.getTime() - Date.parse(time)) / 1000) : "<unknown>";
}

/** Two or three significant figures, as in `5m30s`. */
export function duration(seconds: number): string {
  if (!(seconds > -2)) return "<invalid>";
  const [, large = "y", small] = PRECISION.find(([bound]) => seconds < bound) ?? [];
  const whole = Math.max(0, Math.floor(seconds / UNITS[large]));
  const rest = small && Math.floor((seconds % UNITS[large]) / UNITS[small]);
  return `${whole}${large}${rest ? `${rest}${small}` : ""}`;
}

export function selectorText(selector: LabelSelector | undefined): string {
  return formatSelector(selector) || NONE;
}

export function labelsText(matchLabels: Record<string, string> | undefined): string {
  return selectorText({ matchLabels });
}

/** The first few of many, as in `a,b,c + 2 more...`. */
export function firstOf(items: readonly string[], most = 3, separator = ","): string {
  const shown = items.slice(0, most).join(separator);
  return items.length > most ? `${shown} + ${items.length - most} more...` : shown;
}
