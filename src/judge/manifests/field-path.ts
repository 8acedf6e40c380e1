import type { PathStep } from "../../kube/field-errors.ts";
import { getKey, isObject, type JsonObject } from "../../kube/json.ts";

// No valid key is longer, and a longer one may be all dots.
const LONGEST_KEY = 320;

/**
 * Follows a cause's path as far as `value` has it. The object decides where a key ends, since keys hold dots, and
 * some of the server's paths differ from the JSON in case.
 */
export function stepsOf(value: unknown, field: string): PathStep[] {
  const steps = follow(value, field);
  // The server sees a Secret's `stringData` as `data`.
  const asText = childOf(value, "stringData") ? follow(value, field.replace(/^data\b/, "stringData")) : [];
  return asText.length > steps.length ? asText : steps;
}

function follow(value: unknown, field: string): PathStep[] {
  const steps: PathStep[] = [];
  for (let rest = field, node = value; rest; ) {
    const next = nextStep(node, rest.startsWith("[") || rest.startsWith(".") ? rest : `.${rest}`);
    if (!next) break;
    steps.push(next.step);
    node = childOf(node, next.step);
    rest = next.rest;
  }
  return steps;
}

export function childOf(node: unknown, step: PathStep): unknown {
  return typeof node === "object" && node ? getKey(node as JsonObject, String(step)) : undefined;
}

function nextStep(node: unknown, path: string): { step: PathStep; rest: string } | undefined {
  if (Array.isArray(node)) {
    const [index, digits] = /^\[(\d+)\]/.exec(path) ?? [];
    return index && Number(digits) < node.length ? { step: Number(digits), rest: path.slice(index.length) } : undefined;
  }
  if (!isObject(node)) return undefined;
  const isBracketed = path.startsWith("[");
  const ends = [...path.slice(1, LONGEST_KEY).matchAll(isBracketed ? /\](?=[.[]|$)/g : /[.[]|$/g)];
  for (const { index } of ends.reverse()) {
    const key = path.slice(1, index + 1);
    const step = [key, key.charAt(0).toLowerCase() + key.slice(1)].find((each) => Object.hasOwn(node, each));
    if (step !== undefined) return { step, rest: path.slice(index + (isBracketed ? 2 : 1)) };
  }
  return undefined;
}
