/** One measured figure beside its target. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly atMost: number;
  readonly unit: "×" | "MB" | "kB" | "ms";
  /** The readings behind `value`. */
  readonly detail: string;
}

export function isMet({ value, atMost }: Figure): boolean {
  return value <= atMost;
}

export function formatValue(value: number, unit: Figure["unit"]): string {
  if (unit !== "×") return `${Number(value.toPrecision(3))} ${unit}`;
  return value < 0.5 ? `1/${Math.round(1 / value)}` : `${Number(value.toFixed(2))}×`;
}

export function formatFigure(figure: Figure): string {
  const { name, value, atMost, unit, detail } = figure;
  const cells = [
    name.padEnd(52),
    formatValue(value, unit).padStart(9),
    `at most ${formatValue(atMost, unit)}`.padEnd(14),
  ];
  return `${isMet(figure) ? "met   " : "MISSED"} ${cells.join("  ")}  ${detail}`;
}

export function ratio(
  name: string,
  atMost: number,
  [ours = 0, theirs = 0]: number[],
  shown: (value: number) => string,
): Figure {
  return { name, value: ours / theirs, atMost, unit: "×", detail: `${shown(ours)} against ${shown(theirs)}` };
}
