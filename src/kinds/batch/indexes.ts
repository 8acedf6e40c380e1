/** The first and the last index of a run. */
export type IndexRange = readonly [first: number, last: number];

/** The runs in a list such as "1,3-5". One that is malformed, or reaches `completions`, is `undefined`. */
function rangesIn(list: string, completions: number): (IndexRange | undefined)[] {
  return (list ? list.split(",") : []).map((range) => {
    const [, from, to] = /^\+?(\d+)(?:-\+?(\d+))?$/.exec(range) ?? [];
    const first = Number(from);
    const last = Number(to ?? from);
    return from && last < completions && (!to || first < last) ? [first, last] : undefined;
  });
}

/** How many indexes a list names, or nothing if it is malformed. */
export function countIndexes(list: string, completions: number): number | undefined {
  let count = 0;
  let previous = -1;
  for (const range of rangesIn(list, completions)) {
    if (!range || range[0] <= previous) return undefined;
    count += range[1] - range[0] + 1;
    previous = range[1];
  }
  return count;
}

export function indexesFault(list: string, completions: number): string | undefined {
  if (countIndexes(list, completions) !== undefined) return undefined;
  return `expected ascending indexes below ${completions}, such as "1,3-5"`;
}

/** Whether two ascending lists have an index in common. */
export function shareAnIndex(one: string, other: string, completions: number): boolean {
  const theirs = rangesIn(other, completions).filter((range) => range !== undefined);
  let next = 0;
  return rangesIn(one, completions).some((range) => {
    if (!range) return false;
    while ((theirs[next]?.[1] ?? completions) < range[0]) next++;
    return (theirs[next]?.[0] ?? completions) <= range[1];
  });
}
