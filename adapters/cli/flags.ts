import { parseArgs } from "node:util";
import { getKey } from "../../src/kube/json.ts";
import { didYouMean, suggest } from "../../src/kube/suggest.ts";
import type { Command, Option, Options } from "./command.ts";

/** A command line that cannot be run as typed. It is printed with a pointer to the help. */
export class UsageError extends Error {}

type Value = string | string[] | boolean | undefined;
type Token = { rawName: string; value: string | undefined; inlineValue: boolean | undefined };

const KUBECTL_PATH_FLAGS = new Set(["-f", "--filename", "-R", "--recursive"]);

export function parseFlags(command: Command, args: string[]): { flags: Record<string, Value>; operands: string[] } {
  const entries = Object.entries(command.options);
  const flags: Record<string, Value> = Object.fromEntries(entries.map(([name, option]) => [name, unset(option)]));
  // Not strict: its own errors suggest nothing, and differ between runtimes.
  const { tokens, positionals } = parseArgs({ args, options: configOf(command.options), strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const option = getKey(command.options, token.name);
    if (!option) {
      const known = [...entries.map(([name]) => `--${name}`), "--help"];
      const typed = token.rawName.startsWith("--") ? token.rawName : (args[token.index] as string);
      const isHabit = command.operands && KUBECTL_PATH_FLAGS.has(typed);
      const hint = isHabit ? ": name files and folders without it" : didYouMean(suggest(typed, known));
      throw new UsageError(`unknown option ${typed}${hint}`);
    }
    flags[token.name] = readValue(option, token, flags[token.name]);
  }
  if (positionals.length > 0 && !command.operands) throw new UsageError(`unexpected argument "${positionals[0]}"`);
  return { flags, operands: positionals };
}

function unset({ value, multiple }: Option): Value {
  if (multiple) return [];
  return value ? undefined : false;
}

function configOf(options: Options): Record<string, { type: "string" | "boolean"; short?: string }> {
  return Object.fromEntries(
    Object.entries(options).map(([name, { value, short }]) => [
      name,
      { type: value ? "string" : "boolean", ...(short && { short }) },
    ]),
  );
}

function readValue(option: Option, { rawName, value, inlineValue }: Token, earlier: Value): Value {
  if (!option.value) {
    if (value !== undefined) throw new UsageError(`${rawName} takes no value`);
    return true;
  }
  if (!value || (!inlineValue && /^-./.test(value))) throw new UsageError(`${rawName} needs a value: ${option.value}`);
  if (option.choices && !option.choices.includes(value)) {
    const hint = didYouMean(suggest(value, option.choices));
    throw new UsageError(`${rawName} is one of ${option.choices.join(", ")}, not "${value}"${hint}`);
  }
  if (Array.isArray(earlier)) return [...earlier, value];
  if (earlier !== undefined) throw new UsageError(`${rawName} can be given only once`);
  return value;
}

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new UsageError(`--port is a number from 0 to 65535, not "${text}"`);
}
