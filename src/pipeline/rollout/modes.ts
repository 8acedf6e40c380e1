import { matchesAnyGlob } from "../../kube/glob.ts";

/** What becomes of a denial or a change: it takes effect, or it only leaves a warning or an audit annotation. */
export type Mode = "enforce" | "warn" | "audit";

/** From the strictest down. */
export const MODES: readonly Mode[] = ["enforce", "warn", "audit"];

/** Lists of namespaces, as globs. One that is in several lists gets the strictest of them. */
export type ModeByNamespace = { readonly [Each in Mode]?: readonly string[] } & {
  /** For the other namespaces, and for objects that have none. `enforce` unless given. */
  readonly default?: Mode;
};

export type ModeSetting = Mode | ModeByNamespace;

export function modeIn(setting: ModeSetting, namespace: string): Mode {
  if (typeof setting === "string") return setting;
  const listed = namespace ? MODES.find((mode) => matchesAnyGlob(setting[mode], namespace)) : undefined;
  return listed ?? setting.default ?? "enforce";
}

/** The strictest mode that applies anywhere. */
export function strictestMode(setting: ModeSetting): Mode {
  if (typeof setting === "string") return setting;
  return MODES.find((mode) => mode === (setting.default ?? "enforce") || setting[mode]?.length) as Mode;
}
