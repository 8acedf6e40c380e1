import type { Plugin } from "rolldown";
import { Visitor } from "rolldown/utils";

/**
 * On Node 20, each result of `{ ...a, b }` gets a hidden class of its own. That takes ten times as long to make, and
 * slows all code that reads it: js-yaml keeps its state in one, and parses at a quarter of its speed.
 * `{ ...null, ...a, b }` means the same, and is built the ordinary way.
 */
export const stableSpreads: Plugin = {
  name: "stable-spreads",
  renderChunk(code) {
    const cuts: number[] = [];
    new Visitor({
      ObjectExpression({ properties: [first] }) {
        if (first?.type === "SpreadElement") cuts.push(first.start);
      },
    }).visit(this.parse(code));
    return [0, ...cuts].map((start, index) => code.slice(start, cuts[index])).join("...null, ");
  },
};
