import { type Palette, palette } from "../../src/judge/formats/palette.ts";
import type { Io, Output } from "./command.ts";

export { printable, printableLines, wrap } from "../../src/judge/formats/printable.ts";

/** Colours only a terminal, and not when NO_COLOR is set. */
export function paletteFor(output: Output, env: Io["env"]): Palette {
  return palette(Boolean(output.isTTY) && !env.NO_COLOR && env.TERM !== "dumb");
}
