export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** All that a command takes from its process, so that a test can run it in its own. */
export interface Io {
  readonly stdin: AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: { readonly [name: string]: string | undefined };
  /** Relative paths start here. */
  readonly cwd: string;
  /** Stops a command that runs until it is told to. The real process has none: it gets signals. */
  readonly signal?: AbortSignal;
}

export interface Option {
  /** Names the value in the help, such as `FILE`. An option without one is a switch. */
  readonly value?: string;
  readonly multiple?: true;
  readonly short?: string;
  readonly choices?: readonly string[];
  readonly help: string;
}

export interface Options {
  readonly [flag: string]: Option;
}

type ValueOf<O extends Option> = O extends { readonly multiple: true }
  ? string[]
  : O extends { readonly choices: readonly (infer Choice)[] }
    ? Choice | undefined
    : O extends { readonly value: string }
      ? string | undefined
      : boolean;

/** A repeatable option that was not given is an empty list, and a switch is `false`. */
export type Flags<O extends Options> = { readonly [Flag in keyof O]: ValueOf<O[Flag]> };

export interface Command<O extends Options = Options> {
  /** What the help says below the usage line. */
  readonly description: string;
  /** Names the arguments in the help, such as `[PATH... | -]`. A command without it takes none. */
  readonly operands?: string;
  readonly options: O;
  readonly examples: readonly { readonly about: string; readonly command: string }[];
  /** Resolves to the exit code once the work is over. An error is printed without its stack, and gives exit code 2. */
  run(flags: Flags<O>, operands: string[], io: Io): Promise<number>;
}

/** Types `run`'s flags from `options`. A command's module exports the result as `command`. */
export function defineCommand<const O extends Options>(command: Command<O>): Command {
  return command as unknown as Command;
}
