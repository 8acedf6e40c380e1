import type { Plugin } from "rolldown";
import { CLASSES_THAT_GO_LACKS } from "../../src/kube/pattern/unicode-classes.ts";

const SOURCE_FILE = /^(?=\/\/ src\/\w+\.js$)/m;
/** What reads text for the matchers, and what ties it all together. Without them, the bundler drops the matchers. */
const UNUSED_FILE = /^\/\/ src\/(?:MatcherInput|MachineInput|Matcher|RE2|Set|TranslateRegExpString|index)\.js/;
const UNUSED_TABLE = new RegExp(`^\\t\\t(?:${CLASSES_THAT_GO_LACKS.join("|")}): \\(\\) => .*\\n`, "gm");

// What src/kube/pattern asks of the library, made from its own parts.
const EXPORTS = `
const OnlyCompiler = {
  compile(source) {
    const tree = Parser.parse(source, RE2Flags.PERL);
    const numSubexp = tree.maxCap();
    const prog = Compiler.compileRegexp(Simplify.simplify(tree));
    return { re2: () => ({ prog, numSubexp, cond: prog.startCond() }) };
  },
};
export { OnlyCompiler as RE2JS, RE2JSException };`;

/**
 * Postern has re2js compile patterns, and runs them itself. The library exports its compiler only within a class that
 * also holds its four matchers, which are a third of it, and prepares each pattern for them too.
 */
export const patternCompiler: Plugin = {
  name: "pattern-compiler",
  transform: {
    filter: { id: /node_modules[\\/]re2js[\\/]/ },
    handler(code) {
      const files = code.split(SOURCE_FILE);
      if (files.length === 1) throw new Error("re2js no longer marks its source files");
      const used = files.filter((file) => !UNUSED_FILE.test(file));
      return used.join("").replace(UNUSED_TABLE, "") + EXPORTS;
    },
  },
};
