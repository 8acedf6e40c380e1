import type { Awaitable } from "../kube/awaitable.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../kube/objects.ts";
import type { Notice } from "../kube/resource-error.ts";
import type { Plugin, PluginEnvironment } from "./plugin.ts";

/** Turns one family of policy objects into plugins. */
export interface Engine {
  /** As `group/Kind`, or `group/*` for the whole group. */
  readonly kinds: readonly string[];
  /**
   * Gets every loaded resource of its kinds, and runs again only when these or the CRDs change. It throws a
   * ResourceError for one that it cannot enforce.
   */
  compile(resources: readonly KubeObject[], environment: PluginEnvironment, notices: Notice[]): Awaitable<Plugin[]>;
}

/** The first of `engines` that takes the resource's kind. */
export function engineAmong(
  engines: readonly Engine[],
  resource: Pick<KubeObject, "apiVersion" | "kind">,
): Engine | undefined {
  const { group, kind } = parseKindName(kindNameOf(resource));
  return engines.find(({ kinds }) => kinds.includes(`${group}/${kind}`) || kinds.includes(`${group}/*`));
}
