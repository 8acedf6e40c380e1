import { isKeyword } from "../../../cel/syntax/parser.ts";

const ESCAPES: Record<string, string> = { __: "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__" };

/** How a rule spells a property: `a__dash__b` for `a-b`. Some names, such as `1st`, have no spelling. */
export function escapedName(name: string): string | undefined {
  if (!/^[-A-Za-z_./][-\w./]*$/.test(name)) return undefined;
  return isKeyword(name) ? `__${name}__` : name.replace(/__|[-./]/g, (found) => ESCAPES[found] ?? found);
}
