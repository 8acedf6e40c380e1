import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { gitRootOf, isWithin, upFrom } from "./workspace.ts";

/** Takes an absolute path. */
export type PathTest = (path: string, isFolder?: boolean) => boolean;

/** Patterns as in .gitignore, which start from `folder`. `{a,b}` is either. */
export function matcher(patterns: readonly string[], folder: string): PathTest {
  if (patterns.length === 0) return () => false;
  const rules = compile(patterns.flatMap(withoutBraces).map((pattern) => pattern.replace(/^\.\//, "/")));
  return (path, isFolder) => {
    // Outside the folder, only a pattern that names no folder above can apply.
    const way = wayTo(path, isWithin(path, folder) ? folder : (upFrom(path).at(-1) as string), isFolder);
    return way !== "" && rules.ignores(way);
  };
}

/** What the .gitignore files leave out below `start`. If they leave out `start` itself, those above it do not count. */
export function gitIgnored(start: string): PathTest {
  const known = new Map<string, { folder: string; rules: Ignore }[]>();
  let top = gitRootOf(start) ?? start;

  function rulesFor(folder: string): { folder: string; rules: Ignore }[] {
    let found = known.get(folder);
    if (!found) {
      const file = join(folder, ".gitignore");
      const own = existsSync(file) ? [{ folder, rules: compile(readFileSync(file, "utf8")) }] : [];
      found = folder === top || dirname(folder) === folder ? own : [...own, ...rulesFor(dirname(folder))];
      known.set(folder, found);
    }
    return found;
  }

  const test: PathTest = (path, isFolder) => {
    for (const { folder, rules } of rulesFor(dirname(path))) {
      const { ignored, unignored } = rules.test(wayTo(path, folder, isFolder));
      if (ignored || unignored) return ignored;
    }
    return false;
  };
  if (top !== start && test(join(start, "any.yaml"))) {
    top = start;
    known.clear();
  }
  return test;
}

function compile(patterns: string | readonly string[]): Ignore {
  return ignore({ ignorecase: false }).add(patterns);
}

function wayTo(path: string, folder: string, isFolder = false): string {
  const way = relative(folder, path).replaceAll(sep, "/");
  return way && isFolder ? `${way}/` : way;
}

function withoutBraces(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices === undefined ? [pattern] : choices.split(",").flatMap((each) => withoutBraces(before + each + after));
}
