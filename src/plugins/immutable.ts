import * as v from "valibot";
import { type PathStep, printPath } from "../kube/field-errors.ts";
import { copy, equal, getKey, isObject } from "../kube/json.ts";
import type { KubeObject } from "../kube/objects.ts";
import { kindName } from "../options/kube-shapes.ts";
import { fields, nonEmptyList } from "../options/shapes.ts";
import { definePlugin, type Plugin, type ValidateContext } from "../pipeline/plugin.ts";
import { childOf, EACH, expandPath, type FieldPath, fieldPath, parsePath, stepsInto, valueAt } from "./field-path.ts";
import { checkOptions } from "./options.ts";

/** What may not change in an object. */
export interface ImmutableFields {
  /** Such as `spec.template.spec`, `spec.disks[*].size` or `metadata.labels[example.com/tier]`. */
  readonly paths: readonly string[];
  /** Paths under those that may change all the same. */
  readonly except?: readonly string[];
  /** A dry run whose new object has this annotation, with any value, is not checked. */
  readonly dryRunAnnotation?: string;
  /** Edits copies of both objects before they are compared: for instance, to fill in a default that came later. */
  normalize?(object: KubeObject, oldObject: KubeObject): void;
}

export interface ImmutableOptions extends ImmutableFields {
  /** As `apiVersion/Kind`; the version may be `*`. */
  readonly kinds: readonly string[];
  /** Tells several of these plugins apart. `immutable` unless given. */
  readonly name?: string;
}

const MOST_REPORTED = 10;

function immutableOptions(): v.GenericSchema<unknown, ImmutableOptions> {
  return fields({
    name: v.optional(v.pipe(v.string(), v.nonEmpty())),
    kinds: nonEmptyList(kindName()),
    paths: nonEmptyList(fieldPath()),
    except: v.optional(v.array(fieldPath())),
    dryRunAnnotation: v.optional(v.pipe(v.string(), v.nonEmpty())),
    normalize: v.optional(v.function()),
  });
}

/** Refuses an update that changes the given fields, and names each one that differs. */
export function immutable(options: ImmutableOptions): Plugin {
  const { name = "immutable", kinds, ...fields } = checkOptions("immutable", immutableOptions(), options);
  return definePlugin({ name, match: { kinds, operations: ["UPDATE"] }, validate: refuseChanges(fields) });
}

export function refuseChanges(fields: ImmutableFields): (context: ValidateContext) => void {
  const { dryRunAnnotation, normalize } = fields;
  const paths = fields.paths.map(parsePath);
  const exceptions = (fields.except ?? []).map(parsePath);

  return (context) => {
    if (!context.oldObject || (dryRunAnnotation && isMarkedDryRun(context, dryRunAnnotation))) return;
    const both = [context.object, context.oldObject] as [KubeObject, KubeObject];
    const [object, oldObject] = normalize ? copy(both) : both;
    normalize?.(object, oldObject);

    const changed = new Set<string>();
    for (const place of paths.flatMap((path) => expandPath(path, object, oldObject))) {
      for (const found of differences(valueAt(object, place), valueAt(oldObject, place), place, exceptions)) {
        if (changed.size === MOST_REPORTED) break;
        changed.add(printPath(found));
      }
    }
    for (const field of changed) {
      context.deny(`cannot change: create a new ${object.kind} instead`, { code: 422, field });
    }
  };
}

export function isMarkedDryRun({ request, object }: ValidateContext, annotation: string): boolean {
  return request.dryRun && getKey(object.metadata.annotations, annotation) !== undefined;
}

function* differences(
  value: unknown,
  old: unknown,
  place: PathStep[],
  exceptions: readonly FieldPath[],
): Generator<PathStep[]> {
  // A Go controller writes an empty string back as an absent one.
  if (equal(value ?? "", old ?? "")) return;
  const relevant = exceptions.filter((path) => isOnPath(place, path));
  if (relevant.some((path) => path.length <= place.length)) return;

  // A map that comes or goes is a change in itself, unless it only holds what may change.
  const absent = relevant.length > 0 ? {} : undefined;
  const areMaps = isObject(value ?? absent) && isObject(old ?? absent);
  const areLists = Array.isArray(value) && Array.isArray(old) && value.length === old.length;
  if (!areMaps && !areLists) return yield place;
  for (const step of new Set([...stepsInto(value), ...stepsInto(old)])) {
    yield* differences(childOf(value, step), childOf(old, step), [...place, step], relevant);
  }
}

/** Whether the two agree for as long as both go on. */
function isOnPath(place: readonly PathStep[], path: FieldPath): boolean {
  return path.every((step, depth) => depth >= place.length || step === EACH || step === String(place[depth]));
}
