import type { Random } from "../differential/random.ts";

const WORDS = ["a", "b c", "1", "0x1F", "1.5", "yes", "~", "-", "-x", "a:b", "a#b", "it's", "é", "500m", "*x", "&x a"];
const QUOTED = [
  '"a"',
  "'a''b'",
  '"a\\n\\"\\\\"',
  '"a\nb"',
  "'a\n\n b'",
  '"a\\\n  b"',
  '"# ]"',
  '""',
  '"\\\'"',
  "!!str 1",
];
const KEYS = ["a", "b", "c", "a b", '"q"', "'r'", "1", "on", "<<"];
const HEADERS = ["|", "|-", "|+", ">", ">-", "|2", "| # c"];
const LINES = ["a", "a: b", '"a', "# c", "", " b", "\tc", "- [", "d "];
const TYPOS = [..." \t\n\n:-#\"'[]{},&*!|>?%@\\", ": ", "- ", " #", "\r\n", "\n  "];

/** YAML in every style, some of it with a slip of the hand. */
export function randomText({ chance, pick }: Random): string {
  const several = (make) => Array.from({ length: pick([1, 2, 3]) }, make);
  const comment = () => (chance(0.1) ? pick([" # it's", "\t# c", " ", "\n", "\n# c"]) : "");
  const scalar = () => pick(chance(0.7) ? WORDS : QUOTED);

  function flow(depth, indent) {
    if (depth === 0 || chance(0.5)) return scalar();
    const gap = () => pick(["", " ", " ", "\n", `\n${indent}  `, " # c\n"]);
    const items = (make) => gap() + several(make).join(`,${gap()}`) + pick(["", "", ","]) + gap();
    if (chance(0.5)) return `[${items(() => flow(depth - 1, indent))}]`;
    return `{${items(() => `${pick(KEYS)}: ${flow(depth - 1, indent)}`)}}`;
  }

  /** What follows a key's colon or an item's dash. */
  function block(depth, indent) {
    const inner = indent + pick([" ", "  ", "  "]);
    const anchor = chance(0.1) ? " &x" : "";
    const style = pick(
      depth > 0 ? ["map", "map", "list", "items", "flow", "text"] : ["flow", "flow", "flow", "text", "more"],
    );
    const entry = (at) => `${pick(KEYS)}:${block(depth - 1, at)}`;
    if (style === "flow") return ` ${flow(2, indent)}${comment()}`;
    if (style === "more") return ` a\n${inner}${pick(LINES)}`;
    if (style === "text") return `${anchor} ${pick(HEADERS)}${several(() => `\n${indent}  ${pick(LINES)}`).join("")}`;
    const line = {
      map: () => entry(inner),
      list: () => `-${block(depth - 1, inner)}`,
      items: () => `- ${several(() => entry(`${inner}  `)).join(`\n${inner}  `)}`,
    }[style];
    return anchor + comment() + several(() => `\n${inner}${line()}`).join("");
  }

  let text = `x: &x {k: 1}\nv:${block(pick([0, 1, 2]), "")}\n`;
  while (chance(0.35)) {
    const at = pick([...text].map((_, index) => index).slice(15));
    text = text.slice(0, at) + (chance(0.7) ? pick(TYPOS) : "") + text.slice(at + pick([0, 1]));
  }
  return chance(0.1) ? text.replace(/\r?\n/g, "\r\n") : text;
}
