import type { Manifest } from "./manifest.ts";

// At the start of a line, where they cannot be part of a value.
const SKIP = /^# *postern: *skip\b[ :]*(.*)/m;
const OWN_SCHEMA = /^# *yaml-language-server: *\$schema=\S/m;

/** The reason that a `# postern: skip REASON` gives, which may be empty. `undefined` without such a comment. */
export function skipReasonOf(manifest: Manifest): string | undefined {
  return findComment(manifest, SKIP)?.[1]?.trim();
}

/** Whether it tells editors which JSON Schema it follows. */
export function namesOwnSchema(manifest: Manifest): boolean {
  return findComment(manifest, OWN_SCHEMA) !== null;
}

function findComment({ document, origin }: Manifest, comment: RegExp): RegExpExecArray | null {
  return comment.exec(origin?.commentedText?.(comment) ?? document.text);
}
