import type { Format } from "../results/result.ts";
import { githubFormat } from "./github.ts";
import { jsonFormat } from "./json.ts";
import { junitFormat } from "./junit.ts";
import type { FormatName } from "./names.ts";
import { sarifFormat } from "./sarif.ts";
import { type TextStyle, textFormat } from "./text.ts";

const FOR_PROGRAMS = { json: jsonFormat, junit: junitFormat, sarif: sarifFormat, github: githubFormat };

export function formatNamed(name: FormatName, style: TextStyle = {}): Format {
  return name === "text" ? textFormat(style) : FOR_PROGRAMS[name]();
}
