// Goes by indentation, not by a parser: text that is being typed is seldom valid YAML.
import type { Cursor } from "../protocol.ts";

const SEPARATOR = /^---.*$/m;
const KEY = /^([ -]*)(\w[\w./-]*):(?: |$)/;
const TYPING = /^((?: |- )*)(?:([\w./-]+): +)?([\w./-]*)$/;

/** What is being typed at `offset`, and where in its document. There is nothing to complete in a comment or in braces. */
export function cursorAt(text: string, offset: number): { cursor: Cursor; typed: string } | undefined {
  const before = text.slice(0, offset).split(SEPARATOR).at(-1) ?? "";
  const [after = ""] = text.slice(offset).split(SEPARATOR, 1);
  const lines = before.split("\n");
  const [match, indent = "", key, typed = ""] = TYPING.exec(lines.pop() ?? "") ?? [];
  if (match === undefined) return undefined;

  const path = key ? [key] : [];
  let depth = indent.length;
  for (const line of lines.reverse()) {
    const [, above = "", parent] = KEY.exec(line) ?? [];
    if (!parent || above.length >= depth) continue;
    path.unshift(parent);
    depth = above.length;
  }
  const header = (name: string): string =>
    new RegExp(`^${name}: +["']?([\\w./-]+)`, "m").exec(before + after)?.[1] ?? "";
  return { cursor: { apiVersion: header("apiVersion"), kind: header("kind"), path, isAtValue: Boolean(key) }, typed };
}
