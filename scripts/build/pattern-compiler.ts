import type { Plugin } from "rolldown";

// What src/kube/pattern/pattern.ts asks of the library, made from its own parts.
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
      // The classes that tie it all together come last. Without them, the bundler drops the matchers.
      const end = code.indexOf("\nvar RE2 = class");
      if (end === -1) throw new Error("re2js no longer has a class RE2");
      return `${code.slice(0, code.lastIndexOf("\n};", end))}\n};${EXPORTS}`;
    },
  },
};
