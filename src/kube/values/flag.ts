const TRUE = ["true", "True", "TRUE", "t", "T", "1"];
const FALSE = ["false", "False", "FALSE", "f", "F", "0"];

/** Reads a boolean as Go programs do. Any other text gives `undefined`. */
export function parseFlag(text: unknown): boolean | undefined {
  if (TRUE.includes(text as string)) return true;
  return FALSE.includes(text as string) ? false : undefined;
}
