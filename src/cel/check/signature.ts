import { describe, type Type } from "../types.ts";

/** A call as it is written, with types for its arguments. */
export function signature(name: string, isMethod: boolean, types: readonly Type[]): string {
  const [first, ...rest] = types.map(describe);
  if (isMethod) return `${first}.${name}(${rest.join(", ")})`;
  if (name === "?:") return `${first} ? ${rest.join(" : ")}`;
  if (name.startsWith("[")) return `${first}${name.slice(0, -1)}${rest[0]}]`;
  if (name === "in" || /^\W/.test(name)) return rest.length > 0 ? `${first} ${name} ${rest[0]}` : name + first;
  return `${name}(${types.map(describe).join(", ")})`;
}
