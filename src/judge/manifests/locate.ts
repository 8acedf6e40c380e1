import type { PathStep } from "../../kube/field-errors.ts";
import { isObject } from "../../kube/json.ts";
import type { DocumentText } from "../../yaml/documents.ts";
import { createLocator, type Locator, type Span } from "../../yaml/locate.ts";
import type { Manifest } from "./manifest.ts";

// The items of a List share a document, and so one parse.
const locators = new WeakMap<DocumentText, Locator>();

/** Where a field such as `spec.containers[0].image` is written, or else the nearest place above it. */
export function locate({ document, path, object }: Manifest, field = ""): Span {
  return locatorOf(document)([...path, ...stepsOf(object, field)]);
}

export function locatorOf(document: DocumentText): Locator {
  const locator = locators.get(document) ?? createLocator(document);
  locators.set(document, locator);
  return locator;
}

/** `file:line:column`. */
export function placeOf(manifest: Manifest, field?: string): string {
  const { line, column } = locate(manifest, field);
  return `${manifest.file}:${line}:${column}`;
}

/**
 * Follows a cause's path as far as `value` has it. The object decides where a key ends, since keys hold dots, and
 * some of the server's paths differ from the JSON in case.
 */
function stepsOf(value: unknown, field: string): PathStep[] {
  const steps: PathStep[] = [];
  for (let rest = field, node = value; rest; ) {
    const next = nextStep(node, rest.startsWith("[") || rest.startsWith(".") ? rest : `.${rest}`);
    if (!next) break;
    steps.push(next.step);
    node = (node as Record<PathStep, unknown>)[next.step];
    rest = next.rest;
  }
  return steps;
}

function nextStep(node: unknown, path: string): { step: PathStep; rest: string } | undefined {
  if (Array.isArray(node)) {
    const [index, digits] = /^\[(\d+)\]/.exec(path) ?? [];
    return index && Number(digits) < node.length ? { step: Number(digits), rest: path.slice(index.length) } : undefined;
  }
  if (!isObject(node)) return undefined;
  const spell = (key: string): string => (path[0] === "[" ? `[${key}]` : `.${key}`);
  const longestFirst = Object.keys(node)
    .filter((key) => beginsWithStep(path.toLowerCase(), spell(key).toLowerCase()))
    .sort((a, b) => b.length - a.length);
  const step = longestFirst.find((key) => path.startsWith(spell(key))) ?? longestFirst[0];
  return step === undefined ? undefined : { step, rest: path.slice(spell(step).length) };
}

function beginsWithStep(path: string, step: string): boolean {
  return path.startsWith(step) && ".[".includes(path[step.length] ?? ".");
}
