import type { Palette } from "../../src/judge/formats/palette.ts";
import type { Command, Option } from "./command.ts";
import { wrap } from "./terminal.ts";

type Row = readonly [term: string, meaning: string];

const WIDTH = 80;
const HELP: Row = ["-h, --help", "Show this help"];

export function overview(commands: readonly Row[], { bold }: Palette): string {
  return sections([
    `${bold("Usage:")} postern COMMAND [OPTIONS]`,
    "The Kubernetes admission pipeline, as a webhook or with no cluster at all.",
    `${bold("Commands:")}\n${table(commands)}`,
    `${bold("Options:")}\n${table([HELP, ["-v, --version", "Show the version"]])}`,
    "postern COMMAND --help shows a command's options and examples.",
  ]);
}

export function helpFor(name: string, command: Command, { bold, dim }: Palette): string {
  const examples = command.examples.map(({ about, command }) => `  ${dim(`# ${about}`)}\n  ${command}`);
  return sections([
    `${bold("Usage:")} postern ${name} [OPTIONS] ${command.operands ?? ""}`.trimEnd(),
    wrap(command.description, WIDTH).join("\n"),
    `${bold("Options:")}\n${table([...Object.entries(command.options).map(rowOf), HELP])}`,
    `${bold("Examples:")}\n${examples.join("\n\n")}`,
  ]);
}

function rowOf([name, { short, value, multiple, choices, help }]: [string, Option]): Row {
  const term = `${short ? `-${short},` : "   "} --${name} ${value ?? ""}`.trimEnd();
  return [term, `${help}${choices ? `: ${choices.join(", ")}` : ""}${multiple ? " (repeatable)" : ""}`];
}

function table(rows: readonly Row[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  const indent = " ".repeat(width + 4);
  const cell = (meaning: string): string => wrap(meaning, WIDTH - indent.length).join(`\n${indent}`);
  return rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${cell(meaning)}`).join("\n");
}

function sections(parts: readonly string[]): string {
  return `${parts.join("\n\n")}\n`;
}
