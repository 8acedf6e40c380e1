import * as v from "valibot";
import { apiVersionOf, type GroupVersionKind } from "../kube/objects.ts";
import { checkShape } from "../options/check.ts";

/** What the program that reads postern.yaml offers a plugin's factory. */
export interface PluginHost {
  /** The text of a file beside postern.yaml, or of an environment variable. Throws if there is none. */
  read(source: { readonly env?: string; readonly file?: string }): string;
}

/** Gives a plugin's options as `shape` reads them. Throws an error that names the plugin and every option at fault. */
export function checkOptions<T>(plugin: string, shape: v.GenericSchema<unknown, T>, given: unknown): T {
  const options = given ?? {};
  checkShape(v.object({ options: shape }), { options }, `plugin "${plugin}"`);
  return v.parse(shape, options);
}

/** The first of the configured entries whose `kind` names this kind, in its version or in `*`. */
export function entryFor<Entry extends { readonly kind: string }>(
  entries: readonly Entry[],
  { group, version, kind }: GroupVersionKind,
): Entry | undefined {
  const names = [version, "*"].map((each) => `${apiVersionOf({ group, version: each })}/${kind}`);
  return entries.find((entry) => names.includes(entry.kind));
}
