/** Whether `text` fits `pattern`, in which `*` stands for any characters and `?` for one. It never backtracks far. */
export function matchesGlob(pattern: string, text: string): boolean {
  let inPattern = 0;
  let inText = 0;
  // Where to go on if what follows the last star does not fit.
  let afterStar = -1;
  let starEnd = 0;
  while (inText < text.length) {
    const wanted = pattern[inPattern];
    if (wanted === "*") {
      afterStar = ++inPattern;
      starEnd = inText;
    } else if (wanted === "?" || wanted === text[inText]) {
      inPattern++;
      inText++;
    } else if (afterStar === -1) return false;
    else {
      inPattern = afterStar;
      inText = ++starEnd;
    }
  }
  while (pattern[inPattern] === "*") inPattern++;
  return inPattern === pattern.length;
}

export function matchesAnyGlob(patterns: readonly string[] | undefined, text: string): boolean {
  return patterns?.some((pattern) => matchesGlob(pattern, text)) ?? false;
}
