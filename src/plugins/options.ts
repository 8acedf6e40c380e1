import * as v from "valibot";
import { joinPath, type PathStep } from "../kube/field-errors.ts";
import { apiVersionOf, type GroupVersionKind, KIND_NAME } from "../kube/objects.ts";
import { didYouMean, suggest } from "../kube/suggest.ts";

/** An object of options. A key that it does not have is an error, as it is most likely misspelt. */
export function optionsObject<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  const known = Object.keys(entries);
  return v.strictObject(entries, ({ expected, input, received }) => {
    if (expected === "Object") return `expected an object, not ${received}`;
    if (expected !== "never") return "is required";
    const hint = didYouMean(suggest(String(input), known));
    return `is not an option${hint || (known.length > 0 ? `: expected ${known.join(", ")}` : ": there are none")}`;
  });
}

export function nonEmptyList<Item extends v.GenericSchema>(
  item: Item,
): v.GenericSchema<readonly v.InferInput<Item>[], readonly v.InferOutput<Item>[]> {
  return v.pipe(v.array(item), v.nonEmpty("expected at least one entry"));
}

export function kindName(): v.GenericSchema<string> {
  const expected = 'expected apiVersion/Kind, such as "v1/ConfigMap" or "example.com/*/Widget"';
  return v.pipe(v.string(), v.regex(KIND_NAME, expected));
}

/** Throws an error that names the plugin and every option at fault. */
export function checkOptions<Schema extends v.GenericSchema>(
  plugin: string,
  schema: Schema,
  options: unknown,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, options ?? {});
  if (result.success) return result.output;
  const faults = result.issues.map(({ path = [], message }) => {
    return `${joinPath(["options", ...path.map(({ key }) => key as PathStep)])}: ${message}`;
  });
  throw new Error(`plugin "${plugin}": ${faults.join("; ")}`);
}

/** The first of the configured entries whose `kind` names this kind, in its version or in `*`. */
export function entryFor<Entry extends { readonly kind: string }>(
  entries: readonly Entry[],
  { group, version, kind }: GroupVersionKind,
): Entry | undefined {
  const names = [version, "*"].map((each) => `${apiVersionOf({ group, version: each })}/${kind}`);
  return entries.find((entry) => names.includes(entry.kind));
}
