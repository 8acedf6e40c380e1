import { type BuildFailure, type BuildOptions, build, type Message } from "esbuild";

/** One ES module, as text. A fault names its file and line. */
export async function compile(options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    ...options,
    bundle: true,
    format: "esm",
    logLevel: "silent",
    write: false,
  }).catch((cause: BuildFailure) => {
    throw cause.errors ? new Error(cause.errors.map(describe).join("\n"), { cause }) : cause;
  });
  return outputFiles.map(({ text }) => text).join("");
}

function describe({ location, text }: Message): string {
  return location ? `${location.file}:${location.line}:${location.column + 1}: ${text}` : text;
}
