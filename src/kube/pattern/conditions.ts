// The bits of an EMPTY_WIDTH instruction.
const BEGIN_LINE = 1;
const END_LINE = 2;
export const BEGIN_TEXT = 4;
const END_TEXT = 8;
const WORD_BOUNDARY = 16;
const NO_WORD_BOUNDARY = 32;

const NEWLINE = 10;
const IS_WORD_CHARACTER = Array.from({ length: 128 }, (_, unit) => /\w/.test(String.fromCharCode(unit)));

/** Which of `^`, `$`, `\b` and their kin hold at an offset. */
export function conditionsAt(text: string, at: number): number {
  const before = at > 0 ? text.charCodeAt(at - 1) : -1;
  const after = at < text.length ? text.charCodeAt(at) : -1;
  let conditions = isWordCharacter(before) === isWordCharacter(after) ? NO_WORD_BOUNDARY : WORD_BOUNDARY;
  if (before < 0) conditions |= BEGIN_TEXT | BEGIN_LINE;
  else if (before === NEWLINE) conditions |= BEGIN_LINE;
  if (after < 0) conditions |= END_TEXT | END_LINE;
  else if (after === NEWLINE) conditions |= END_LINE;
  return conditions;
}

function isWordCharacter(unit: number): boolean {
  return unit >= 0 && unit < 128 && IS_WORD_CHARACTER[unit] === true;
}
