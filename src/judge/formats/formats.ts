import type { Format } from "../results/result.ts";
import { githubFormat } from "./github.ts";
import { jsonFormat } from "./json.ts";
import { junitFormat } from "./junit.ts";
import { type Palette, palette } from "./palette.ts";
import { sarifFormat } from "./sarif.ts";
import { textFormat } from "./text.ts";

export const FORMAT_NAMES = ["text", "json", "junit", "sarif", "github"] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];

const FOR_PROGRAMS = { json: jsonFormat, junit: junitFormat, sarif: sarifFormat, github: githubFormat };

/** Only `text` has colours, and it wraps its lines only if it is given `columns`. */
export function formatNamed(name: FormatName, colours: Palette = palette(false), columns?: number): Format {
  return name === "text" ? textFormat(colours, columns) : FOR_PROGRAMS[name]();
}
