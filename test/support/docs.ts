import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";

export const PAGES = globSync(["README.md", "docs/**/*.md", "examples/**/README.md"], { ignore: "**/node_modules/**" })
  .sort()
  .map((path) => ({ path, text: readFileSync(path, "utf8") }));

/** The fenced blocks in one language that start with `opening`, each named by its page and line. */
export function blocksOf(language: string, opening: string) {
  return PAGES.flatMap(({ path, text }) =>
    [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)]
      .filter(([, given, code]) => given === language && code.startsWith(opening))
      .map((match) => ({ name: `${path}:${text.slice(0, match.index).split("\n").length}`, code: match[2] })),
  );
}
