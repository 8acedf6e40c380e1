// The plugin contract as the package exports it: without the tools that only Postern's own engines use.
import type { KindName } from "../kube/objects.ts";
import type { Operation } from "../kube/request.ts";
import type { KindSchema } from "../schema/schemas.ts";
import type { Plugin, PluginEnvironment } from "./plugin.ts";

/** One served version of a kind. */
export type KindInfo = Pick<
  KindSchema,
  "apiVersion" | "group" | "version" | "kind" | "resource" | "namespaced" | "custom" | "subResources"
>;

interface UserEnvironment extends Pick<PluginEnvironment, "kubernetesVersion" | "authorize" | "now" | "random"> {
  /** The built-in kinds, and those of the loaded CRDs. */
  readonly schemas: {
    find(apiVersion: string, kind: string): KindInfo | undefined;
    /** Every served version of a resource. */
    versionsOf(group: string, resource: string): readonly KindInfo[];
    all(): readonly KindInfo[];
  };
}

export type UserPlugin<Kind extends string = string, Op extends Operation = Operation> = Omit<
  Plugin<Kind, Op, UserEnvironment, unknown>,
  "traits" | "needsNamespace"
>;

/** Types a plugin's hooks from its `match`. */
export function defineUserPlugin<
  const Kind extends KindName = string,
  const Op extends Operation = "CREATE" | "UPDATE",
>(plugin: UserPlugin<Kind, Op>): UserPlugin {
  return plugin as unknown as UserPlugin;
}
