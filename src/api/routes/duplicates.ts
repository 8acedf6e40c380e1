import { joinPath, type PathStep } from "../../kube/field-errors.ts";
import { endOfString } from "../../kube/json-text.ts";

const MOST_REPORTED = 100;

/** The paths of the keys that a valid JSON text gives twice in one object. `JSON.parse` keeps the last in silence. */
export function duplicateKeys(text: string): string[] {
  const found: string[] = [];
  const path: PathStep[] = [];
  /** For each open object its keys so far, and nothing for a list. */
  const open: (Set<string> | undefined)[] = [];
  let isAtKey = false;

  for (let at = 0; at < text.length && found.length < MOST_REPORTED; at++) {
    const char = text[at];
    if (char === '"') {
      const end = endOfString(text, at);
      if (isAtKey) {
        const raw = text.slice(at + 1, end);
        const key: string = raw.includes("\\") ? JSON.parse(`"${raw}"`) : raw;
        const keys = open[open.length - 1] as Set<string>;
        path[path.length - 1] = key;
        if (keys.has(key)) found.push(joinPath(path));
        keys.add(key);
        isAtKey = false;
      }
      at = end;
    } else if (char === "{" || char === "[") {
      isAtKey = char === "{";
      open.push(isAtKey ? new Set() : undefined);
      path.push(0);
    } else if (char === "}" || char === "]") {
      open.pop();
      path.pop();
    } else if (char === ",") {
      isAtKey = open[open.length - 1] !== undefined;
      if (!isAtKey) path[path.length - 1] = (path[path.length - 1] as number) + 1;
    }
  }
  return found;
}
