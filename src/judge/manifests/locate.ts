import type { PathStep } from "../../kube/field-errors.ts";
import type { DocumentText, Position } from "../../yaml/documents.ts";
import { createLocator, type Locator } from "../../yaml/locate.ts";
import { isSecret, mayHoldSecret } from "../secrets/recognise.ts";
import { stepsOf } from "./field-path.ts";
import type { Manifest, Place } from "./manifest.ts";

interface Reading {
  readonly lines: readonly string[];
  readonly mayHoldSecret: boolean;
  locator?: Locator;
}

// The items of a List share a document, and so one reading of it.
const readings = new WeakMap<DocumentText, Reading>();

/** Where a field such as `spec.containers[0].image` is written, or else the nearest place above it. */
export function locate(manifest: Manifest, field = ""): Place {
  const steps = stepsOf(manifest.object, field);
  return manifest.origin ? manifest.origin.locate(steps) : locateSteps(manifest, steps);
}

/** Looks only in the manifest's own document. */
export function locateSteps(manifest: Manifest, steps: readonly PathStep[]): Place {
  const span = locatorOf(manifest.document)([...manifest.path, ...steps]);
  return { file: manifest.file, span, excerpt: excerptOf(manifest, span) };
}

export function locatorOf(document: DocumentText): Locator {
  return (readingOf(document).locator ??= createLocator(document));
}

/** `file:line:column`. */
export function placeOf(manifest: Manifest, field?: string): string {
  const { file, span } = locate(manifest, field);
  return span ? `${file}:${span.line}:${span.column}` : file;
}

/** The line at a position, unless it could hold a Secret's data. `object` is absent for text that is no manifest. */
export function excerptOf(
  { document, object, path }: Pick<Manifest, "document"> & Partial<Manifest>,
  { line }: Position,
): string | undefined {
  const { lines, mayHoldSecret } = readingOf(document);
  const isWithheld = object ? isSecret(object) || (path?.length && mayHoldSecret) : mayHoldSecret;
  return isWithheld ? undefined : lines[line - document.line]?.trimEnd();
}

function readingOf(document: DocumentText): Reading {
  const { text } = document;
  const reading = readings.get(document) ?? { lines: text.split("\n"), mayHoldSecret: mayHoldSecret(text) };
  readings.set(document, reading);
  return reading;
}
