const LONGEST_NAME = 64;

/** The known name that `name` is most likely a slip for, if any is close. Case is the cheapest slip. */
export function suggest(name: string, known: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const typed = name.toLowerCase();
  let best: string | undefined;
  let limit = Math.min(3, Math.floor((name.length + 2) / 4));
  for (const candidate of known) {
    if (candidate === name || Math.abs(candidate.length - name.length) > limit) continue;
    const edits = editDistance(typed, candidate.toLowerCase(), limit);
    if (edits > limit) continue;
    best = candidate;
    limit = edits - 1;
  }
  return best;
}

/** ` (did you mean "x"?)`, or "" without a suggestion: for the end of a message. */
export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? "" : ` (did you mean ${JSON.stringify(suggestion)}?)`;
}

/** Counts insertions, deletions, changes and swaps of neighbours. It gives up once past `limit`. */
function editDistance(a: string, b: string, limit: number): number {
  let older: number[] = [];
  let above: number[] = [];
  for (let j = 0; j <= b.length; j++) above.push(j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    let least = i;
    for (let j = 1; j <= b.length; j++) {
      const change = (above[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1);
      let edits = Math.min(change, (above[j] as number) + 1, (row[j - 1] as number) + 1);
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (isSwap) edits = Math.min(edits, (older[j - 2] as number) + 1);
      row.push(edits);
      least = Math.min(least, edits);
    }
    if (least > limit) return least;
    older = above;
    above = row;
  }
  return above[b.length] as number;
}
