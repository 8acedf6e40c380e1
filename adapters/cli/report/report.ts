import { formatNamed } from "../../../src/judge/formats/formats.ts";
import { FORMAT_NAMES, type FormatName } from "../../../src/judge/formats/names.ts";
import type { TextStyle } from "../../../src/judge/formats/text.ts";
import { addTo, emptySummary, type Format, type Result } from "../../../src/judge/results/result.ts";
import type { Io, Option, Output } from "../command.ts";
import { paletteFor, printable } from "../terminal.ts";
import { Progress } from "./progress.ts";

export const OUTPUT_OPTION = {
  value: "FORMAT",
  short: "o",
  choices: FORMAT_NAMES,
  help: "The report's format",
} as const satisfies Option;

/** Writes each result as it comes, and keeps only the counts. */
export class Report {
  readonly summary = emptySummary();
  count = 0;
  readonly #format: Format;
  readonly #io: Io;
  readonly #output: Output;
  readonly #progress: Progress;

  constructor(format: FormatName = "text", io: Io, output: Output = io.stdout, writeYaml?: TextStyle["writeYaml"]) {
    this.#format = formatNamed(format, { colours: paletteFor(output, io.env), columns: output.columns, writeYaml });
    this.#io = io;
    this.#output = output;
    this.#progress = new Progress(io.stderr);
  }

  add(result: Result): void {
    addTo(this.summary, result);
    this.write(this.#format.result(result));
    this.#progress.update(++this.count);
  }

  write(text: string, output: Output = this.#output): void {
    if (!text) return;
    this.#progress.clear();
    output.write(text);
  }

  notify(message: string): void {
    this.#progress.clear();
    notify(this.#io, message);
  }

  /** Closes the report, and gives the exit code. */
  end(): number {
    this.write(this.#format.end(this.summary));
    if (this.summary.failed > 0) return 2;
    return this.summary.denied > 0 ? 1 : 0;
  }
}

/** A remark on the run as a whole. It goes to standard error, so that a report stays fit for its parser. */
export function notify(io: Io, message: string): void {
  io.stderr.write(`${paletteFor(io.stderr, io.env).yellow("postern:")} ${printable(message)}\n`);
}
