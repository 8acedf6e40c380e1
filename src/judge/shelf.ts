/** Puts text away until it is needed, where it need not take up memory. It answers with the way to get it back. */
export type Shelf = (text: string) => () => string;

/** A copy that is safe to keep. A string from the parser may be a slice, which keeps its whole file in memory. */
export function detached(text: string): string {
  return JSON.parse(JSON.stringify(text));
}
