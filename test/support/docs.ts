import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";

export const PAGES = globSync(["README.md", "docs/**/*.md", "examples/**/README.md"], { ignore: "**/node_modules/**" })
  .sort()
  .map((path) => ({ path, text: readFileSync(path, "utf8") }));

/** Every fenced block, named by its page and line. */
export const BLOCKS = PAGES.flatMap(({ path, text }) =>
  [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({ 1: language, 2: code, index }) => ({
    name: `${path}:${text.slice(0, index).split("\n").length}`,
    path,
    language,
    code,
  })),
);

/** The blocks in one language that start with `opening`. */
export function blocksOf(language: string, opening: string) {
  return BLOCKS.filter((block) => block.language === language && block.code.startsWith(opening));
}
