import type { KubeObject } from "../../kube/objects.ts";
import type { Input, Origin } from "../manifests/manifest.ts";
import { isSecret, mayHoldSecret } from "../secrets/recognise.ts";

const KEY = /^([\s-]*)["']?([^\s"':#{]+)["']?:(?:\s|$)/;

/** The template that Helm says a document came from, such as `shop/templates/service.yaml`. */
export function templateOf(text: string): string | undefined {
  return /^# Source: (\S+)/.exec(text)?.[1];
}

/** A template is not YAML, so a path is followed by its keys and their indents, as far as they are written out. */
export function helmOrigin(built: KubeObject, template: Input): Origin {
  return {
    locate(steps) {
      const text = [...template.read()].join("");
      const lines = text.split("\n").map((line) => line.trimEnd());
      const keys = lines.map((line) => KEY.exec(line));
      const kindLine = Math.max(0, lines.indexOf(`kind: ${built.kind}`));
      let found = kindLine;
      let from = lines.findLastIndex((line, index) => index < kindLine && line.startsWith("---")) + 1;
      let indent = -1;
      let item = 0;
      for (const step of steps) {
        if (typeof step === "number") {
          item = step;
          continue;
        }
        const matches = childLines(keys, from, indent).filter((index) => keys[index]?.[2] === step);
        // A loop writes every item with the same lines.
        const match = matches[item] ?? matches.at(-1);
        if (match === undefined) break;
        [found, from, indent, item] = [match, match + 1, keys[match]?.[1]?.length ?? 0, 0];
      }
      const line = lines[found] ?? "";
      const start = keys[found]?.[1]?.length ?? 0;
      const span = { line: found + 1, column: start + 1, length: Math.max(1, line.length - start) };
      return { file: template.name, span, excerpt: isSecret(built) || mayHoldSecret(text) ? undefined : line };
    },
  };
}

/** The lines, from `from` on, of the keys that are one level below `indent`. */
function childLines(keys: readonly (RegExpExecArray | null)[], from: number, indent: number): number[] {
  const children: number[] = [];
  let childIndent: number | undefined;
  for (let index = from; index < keys.length; index++) {
    const own = keys[index]?.[1]?.length;
    if (own === undefined) continue;
    if (own <= indent) break;
    if (own === (childIndent ??= own)) children.push(index);
  }
  return children;
}
