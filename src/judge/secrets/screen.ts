import type { Json } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { TraceEntry } from "../../pipeline/events.ts";
import type { Actor } from "../../pipeline/findings.ts";
import type { Judgement, Remark } from "../judgement.ts";
import { replay } from "../results/changes.ts";
import type { Edit } from "../results/result.ts";
import type { RuleBook } from "../results/rules.ts";
import { KeptSecrets } from "./kept.ts";

const HIDDEN = "(hidden)";
const WITHHELD = "its message is withheld, as it may quote a Secret";

/** Lets through what was also said of a decoy, and so cannot depend on a Secret's contents. */
export class Screen {
  readonly #decoy: Judgement;
  readonly #byStep = new Map<string, Remark[]>();
  readonly #messages: Set<string>;
  readonly #fields: Set<string | undefined>;
  readonly #rules: RuleBook;
  readonly #kept: KeptSecrets;

  constructor(decoy: Judgement, rules: RuleBook) {
    this.#decoy = decoy;
    this.#rules = rules;
    this.#kept = new KeptSecrets(decoy, rules);
    this.#messages = new Set(decoy.findings.map(({ message }) => message));
    this.#fields = new Set(decoy.findings.map(({ field }) => field));
    for (const finding of decoy.findings) {
      const others = this.#byStep.get(stepOf(finding));
      if (others) others.push(finding);
      else this.#byStep.set(stepOf(finding), [finding]);
    }
  }

  /** The message and the field that may be shown for each. */
  findings(findings: readonly Remark[]): Pick<Remark, "message" | "field">[] {
    const counts = new Map<string, number>();
    return findings.map((finding) => {
      const { message, field } = finding;
      const index = counts.get(stepOf(finding)) ?? 0;
      counts.set(stepOf(finding), index + 1);
      const counterpart = this.#byStep.get(stepOf(finding))?.[index];
      const isSame = this.#messages.has(message) || this.#rules.isLiteral(finding);
      const common = isSame ? message : commonWords(message, counterpart?.message);
      const author = finding.touchedSecret ? finding.by : undefined;
      const isFieldShown = field === undefined || (this.#fields.has(field) && !this.#kept.mayBeIn(field, author));
      return {
        message: common === undefined ? WITHHELD : this.#withoutKept(common, author),
        field: isFieldShown ? field : firstStep(field),
      };
    });
  }

  edits(): (edit: Edit) => Edit {
    const { object, trace } = this.#decoy;
    const edits = replay(object, trace).steps.flatMap((step) => step.edits);
    const isClean = (text: string): boolean => !this.#kept.mayBeIn(text);
    const fields = new Set(edits.map(({ field }) => field).filter(isClean));
    const key = (field: string, value: Json | undefined): string => stringifyJson([field, value ?? null]);
    const values = new Set(edits.flatMap(({ field, from, to }) => [key(field, from), key(field, to)]).filter(isClean));
    return ({ field, from, to }) => {
      const shown = (value: Json | undefined): Json | undefined =>
        value === undefined || (values.has(key(field, value)) && !firstStep(field)) ? value : HIDDEN;
      return { field: fields.has(field) ? field : (firstStep(field) ?? HIDDEN), from: shown(from), to: shown(to) };
    };
  }

  notes(): (step: TraceEntry) => string[] {
    const { trace, podTrace = [] } = this.#decoy;
    const said = new Set([...trace, ...podTrace].flatMap(({ notes }) => notes));
    return ({ notes, actor, outcome }) =>
      notes.map((note) =>
        said.has(note) ? this.#withoutKept(note, outcome === "skipped" ? undefined : actor) : HIDDEN,
      );
  }

  #withoutKept(text: string, author: Actor | undefined): string {
    const words = text.split(" ").map((word) => (this.#kept.mayBeIn(word, author) ? HIDDEN : word));
    return words.every((word) => word === HIDDEN) ? WITHHELD : words.join(" ");
  }
}

function stepOf({ by, source }: Remark): string {
  return `${by.type}/${by.name}/${source?.field}`;
}

function firstStep(field: string): string | undefined {
  return /^(?:data|stringData)(?=$|[.[])/.exec(field)?.[0];
}

/** Two messages of one pattern, with the words in which they differ left out. */
function commonWords(message: string, other: string | undefined): string | undefined {
  const [words, others] = [message.split(" "), other?.split(" ")];
  if (words.length !== others?.length) return undefined;
  return words.map((word, index) => (word === others[index] ? word : HIDDEN)).join(" ");
}
