import { Pattern } from "../../kube/pattern/pattern.ts";
import { hasMatch } from "../../kube/pattern/search.ts";

const ATOM_TEXT = String.raw`[^\x00-\x20\x7f()<>\[\]:;@\\,."]`;
const DOT_ATOM = String.raw`${ATOM_TEXT}+(?:\.${ATOM_TEXT}+)*`;
const QUOTED_TEXT = String.raw`(?:[^\x00-\x08\x0a-\x1f\x7f"\\]|\\[^\x00-\x08\x0a-\x1f\x7f])`;
const SPACE = "[ \\t]*";
const COMMENT = String.raw`\((?:[^()\\]|\\.|\([^()]*\))*\)`;
const ADDRESS = String.raw`${SPACE}(?:${DOT_ATOM}|"${QUOTED_TEXT}+")@${SPACE}(?:${DOT_ATOM}|\[[\da-fA-F:.]+\])`;
const NAME = String.raw`(?:${SPACE}(?:${ATOM_TEXT}|\.|"${QUOTED_TEXT}*"))+${SPACE}`;
const MAILBOX = `(?:${ADDRESS}${SPACE}(?:${COMMENT})?|(?:${NAME}|${SPACE})<${ADDRESS}>)`;
const REMARKS = `(?:[ \\t]|${COMMENT})*`;

let pattern: Pattern | undefined;

/** One RFC 5322 mailbox, as Go reads it: `a@b`, `Ann <a@b>`, or a group of one. */
export function isEmailAddress(text: string): boolean {
  pattern ??= new Pattern(`^(?:${MAILBOX}|${NAME}:${MAILBOX}${REMARKS};${REMARKS})$`);
  return hasMatch(pattern, text) === true;
}
