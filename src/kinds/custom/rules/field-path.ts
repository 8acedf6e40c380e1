import type { Schema } from "../../../schema/node.ts";

const STEP = /\.([^.[\]]+)|\['((?:[^'\\]|\\[abfnrtv'\\])*)'\]/y;
const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** A rule's `fieldPath`, such as `.labels['a.b']`, as a cause writes it: `labels[a.b]`. Nothing if it leads nowhere. */
export function resolveFieldPath(fieldPath: string, start: Schema): string | undefined {
  let schema: Schema | undefined = start;
  let path = "";
  for (STEP.lastIndex = 0; schema && STEP.lastIndex < fieldPath.length; ) {
    const [found, plain, quoted = ""] = STEP.exec(fieldPath) ?? [];
    if (!found) return undefined;
    const name = plain ?? quoted.replace(/\\(.)/g, (_, letter: string) => CONTROLS[letter] ?? letter);
    if (schema.properties) path += path ? `.${name}` : name;
    else path += `[${name}]`;
    schema = schema.properties ? schema.properties.get(name) : schema.values;
  }
  return schema && path;
}
