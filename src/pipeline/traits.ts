/** How the pipeline treats a plugin's hooks. The loop asks these, and never where a plugin came from. */
export interface Traits {
  /** How denials, logs and reports introduce it. */
  readonly title: "in-tree" | "policy" | "plugin";
  /**
   * What its hooks are given.
   * - `copy`: copies of the request and its objects, and lookups that it must await. It can spoil nothing.
   * - `shallow copy`: it promises to change only by replacing whole top-level fields.
   * - `original`: it edits the object itself, unless its work might have to be undone or shown.
   */
  readonly worksOn: "copy" | "shallow copy" | "original";
  /** What it changed is decoded and defaulted again. */
  readonly isFollowedByDefaults: boolean;
  /** A change of its own starts the second pass of mutators. */
  readonly promptsReinvocation: boolean;
  /** Its denial ends validation. Neighbours without this trait all run, so that their warnings survive a denial. */
  readonly endsChain: boolean;
  /** Its messages do not say who gave them, so the pipeline adds its name. */
  readonly needsSignature: boolean;
  /** An exemption that lists no plugins covers it. */
  readonly isExemptByDefault: boolean;
}

/** Users' code. A plugin that declares no traits has these. */
export const PLUGIN_TRAITS: Traits = {
  title: "plugin",
  worksOn: "copy",
  isFollowedByDefaults: true,
  promptsReinvocation: true,
  endsChain: true,
  needsSignature: true,
  isExemptByDefault: true,
};

export const POLICY_TRAITS: Traits = {
  title: "policy",
  worksOn: "shallow copy",
  isFollowedByDefaults: true,
  promptsReinvocation: true,
  endsChain: false,
  needsSignature: false,
  isExemptByDefault: true,
};

export const IN_TREE_TRAITS: Traits = {
  title: "in-tree",
  worksOn: "original",
  isFollowedByDefaults: false,
  promptsReinvocation: false,
  endsChain: true,
  needsSignature: false,
  isExemptByDefault: false,
};
