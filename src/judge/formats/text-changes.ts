import { isObject, type Json } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { Change, Edit } from "../results/result.ts";
import type { Palette } from "./palette.ts";
import { printable, wrap } from "./printable.ts";

// A path's last step: a name, a name and its index, or a key in brackets.
const LAST_STEP = /^(.*?)(?:\.([\w-]+(?:\[\d+\])?)|\[(?!\d+\])([^[]*)\])$/s;

/** What a policy or plugin did, as a diff. */
export function diffLines(
  { edits }: Change,
  { red, green }: Palette,
  writeYaml?: (value: unknown) => string,
): string[] {
  const written = (value: Json): string => writeYaml?.({ v: value }).slice(1, -1) ?? `: ${stringifyJson(value)}`;
  const signed = (sign: string, field: string, value: Json | undefined): string[] => {
    const lines = value === undefined ? [] : `${field}${written(value)}`.split("\n");
    return lines.map((line) => `${sign} ${printable(line)}`);
  };
  return edits.flatMap(({ field, from, to }) => [
    ...signed("-", field, from).map((line) => red(line)),
    ...signed("+", field, to).map((line) => green(line)),
  ]);
}

/** The fields of one parent share a line, so that a dozen defaults do not drown the one change that the user wrote. */
export function briefLines({ edits }: Change, width: number): string[] {
  const byParent = new Map<string, string[]>();
  for (const edit of edits) {
    const [, parent = "", name, key] = LAST_STEP.exec(edit.field) ?? [];
    const words = byParent.get(parent) ?? [];
    byParent.set(parent, words);
    words.push(briefly(name ?? key ?? edit.field, edit));
  }
  return [...byParent].flatMap(([parent, words]) =>
    wrap(printable(`${parent && `${parent}: `}${words.join(" ")}`), width - 4).map(
      (line, index) => `${index === 0 ? "~ " : "    "}${line}`,
    ),
  );
}

function briefly(name: string, { to }: Edit): string {
  return to === undefined ? `-${name}` : `${name}=${inline(to)}`;
}

function inline(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isObject(value)) return typeof value === "string" && /^[^\s,]+$/.test(value) ? value : stringifyJson(value);
  const pairs = Object.entries(value).map(([key, item]) => `${key}=${inline(item)}`);
  return `{${pairs.join(" ")}}`;
}
