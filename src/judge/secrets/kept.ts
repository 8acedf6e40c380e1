// A plugin may keep a Secret between calls, and is then never given a decoy. So once it has read one, a word of its
// making is shown only if its own code or the decoy has that word too.
import { stringifyJson } from "../../kube/json-text.ts";
import type { Actor } from "../../pipeline/findings.ts";
import type { Plugin } from "../../pipeline/plugin.ts";
import type { Judgement } from "../judgement.ts";
import type { RuleBook } from "../results/rules.ts";
import { writtenFor } from "./written.ts";

const WORD = /[\p{L}\p{N}]+/gu;
// What the pipeline says of a change that it held back.
const OWN_WORDS = "would change and more";

type Vocabulary = Pick<Set<string>, "has">;

const authorsWords = new WeakMap<Plugin, Set<string>>();

/** Tells whether a text may hold part of a Secret that a plugin kept. */
export class KeptSecrets {
  /** Tells the harmless words of each plugin that has read a Secret, by its name. */
  readonly #vocabularies = new Map<string, Vocabulary>();
  /** The other words that such plugins wrote into the object, where any later step may quote them. */
  readonly #planted = new Set<string>();

  constructor({ object, namespace, userInfo, trace, podTrace = [] }: Judgement, rules: RuleBook) {
    let subject: Set<string> | undefined;
    for (const plugin of rules.secretReaders()) {
      const given = (subject ??= new Set(wordsIn(stringifyJson([object, namespace, userInfo]))));
      const written = wordsOfAuthor(plugin, rules);
      this.#vocabularies.set(plugin.name, { has: (word) => given.has(word) || written.has(word) });
    }
    for (const { actor, patch } of [...trace, ...podTrace]) {
      const vocabulary = this.#vocabularyOf(actor);
      if (!vocabulary) continue;
      for (const word of patch.flatMap(wordsOfChange)) if (!vocabulary.has(word)) this.#planted.add(word);
    }
  }

  /** `author` is given for a text that a step worded freely, as opposed to a quotation of the object. */
  mayBeIn(text: string, author?: Actor): boolean {
    const vocabulary = author && this.#vocabularyOf(author);
    return wordsIn(text).some((word) => this.#planted.has(word) || vocabulary?.has(word) === false);
  }

  #vocabularyOf({ type, name }: Actor): Vocabulary | undefined {
    return type === "plugin" ? this.#vocabularies.get(name) : undefined;
  }
}

function wordsOfAuthor(plugin: Plugin, rules: RuleBook): Set<string> {
  const known = authorsWords.get(plugin);
  if (known) return known;
  const hooks = rules.textOf({ by: { type: "plugin", name: plugin.name } });
  const words = new Set(wordsIn(`${hooks} ${writtenFor.get(plugin)?.() ?? ""} ${OWN_WORDS}`));
  authorsWords.set(plugin, words);
  return words;
}

function wordsOfChange(operation: { readonly path: string; readonly value?: unknown }): string[] {
  const keys = operation.path.replace(/~[01]|\/\d+(?=\/|$)/g, "/");
  return wordsIn(`${keys} ${stringifyJson(operation.value ?? "")}`);
}

/** An escape such as `\n` is no part of the word after it. */
function wordsIn(text: string): string[] {
  return [text, text.replace(/\\./g, " ")].flatMap((form) => form.match(WORD) ?? []);
}
