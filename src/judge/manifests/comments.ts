import type { Manifest } from "./manifest.ts";

// At the start of a line, where it cannot be part of a value.
export const SKIP_COMMENT = /^# *postern: *skip\b[ :]*(.*)/m;

/** The reason that a `# postern: skip REASON` gives, which may be empty. `undefined` without such a comment. */
export function skipReasonOf({ document, origin }: Manifest): string | undefined {
  return SKIP_COMMENT.exec(origin?.commentedText?.() ?? document.text)?.[1]?.trim();
}
