import * as v from "valibot";

export const PANES = ["manifests", "old", "policies", "settings"] as const;

/** One of the page's editors. */
export type Pane = (typeof PANES)[number];

const text = v.optional(v.string(), "");

// Links hold this, so a key keeps its name and meaning.
const CASE = v.object({
  manifests: text,
  old: text,
  policies: text,
  settings: text,
  /** Such as `1.34`. Empty for the newest. */
  release: text,
  operation: v.optional(v.picklist(["CREATE", "UPDATE", "DELETE"]), "CREATE"),
  user: text,
  /** With commas between them. */
  groups: text,
});

/** All that a visitor has typed and chosen. */
export type Case = v.InferOutput<typeof CASE>;

/** Fills in what is missing, and drops unknown keys. Throws if a value has the wrong type. */
export function caseFrom(given: unknown): Case {
  return v.parse(CASE, given);
}

/** What `postern playground` serves as project.json. On a static host, that file holds `null`. */
export interface ServedProject extends Pick<Case, "policies" | "settings" | "release"> {
  /** A sentence for each part of the project that the page goes without. */
  readonly omissions: readonly string[];
}
