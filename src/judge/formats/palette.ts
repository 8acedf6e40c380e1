type Paint = (text: string) => string;

export type Palette = Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", Paint>;

/** A terminal's colours, or plain text. */
export function palette(hasColour: boolean): Palette {
  const paint = (on: number, off: number): Paint => (hasColour ? (text) => `\x1b[${on}m${text}\x1b[${off}m` : String);
  return {
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    cyan: paint(36, 39),
  };
}
