import type { Plugin } from "../../pipeline/plugin.ts";

/** For each plugin of postern.yaml, reads what its author wrote beside its hooks: its module, and its options. */
export const writtenFor: WeakMap<Plugin, () => string> = new WeakMap();
