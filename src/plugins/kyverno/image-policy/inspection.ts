import type { PodSpec } from "../../../../schemas/types/core-v1.ts";
import { CelError, type Evaluation, type Program, type Value } from "../../../cel/index.ts";
import { awaited } from "../../../cel/replay.ts";
import { matchesAnyGlob } from "../../../kube/glob.ts";
import { getKey, type JsonObject } from "../../../kube/json.ts";
import type { KubeObject } from "../../../kube/objects.ts";
import type { ValidateContext } from "../../../pipeline/plugin.ts";
import { imageNamed, repositoryName } from "../../images/names.ts";
import { type Place, placesIn } from "../../images/places.ts";
import type { ImageReference } from "../../outside/image-reference.ts";
import type { Attestor, Inspector, Miss } from "./inspector.ts";
import { INSPECTION, type Questions } from "./library.ts";
import type { AttestorSpec, ImagePolicySpec } from "./spec.ts";

/** The compiled parts of a policy that say which images it is about, and whom it trusts. */
export interface ImageParts {
  readonly spec: ImagePolicySpec;
  readonly matchers: readonly Program[];
  readonly extractors: readonly (readonly [name: string, images: Program])[];
  readonly attestors: ReadonlyMap<string, { readonly spec: AttestorSpec; readonly material: string | Program }>;
}

/** cosign's short names for predicate types. */
const PREDICATE_TYPES: Record<string, string> = {
  custom: "https://cosign.sigstore.dev/attestation/v1",
  cyclonedx: "https://cyclonedx.org/bom",
  link: "https://in-toto.io/Link/v1",
  openvex: "https://openvex.dev/ns",
  slsaprovenance: "https://slsa.dev/provenance/v0.2",
  slsaprovenance02: "https://slsa.dev/provenance/v0.2",
  slsaprovenance1: "https://slsa.dev/provenance/v1",
  spdx: "https://spdx.dev/Document",
  spdxjson: "https://spdx.dev/Document",
  vuln: "https://cosign.sigstore.dev/attestation/vuln/v1",
};

// A key of the request's state. One policy may require that images are verified, and leave the verifying to others.
const VERIFIED = {};

/** The containers of a Pod or of its controller. Kyverno does not look at image volumes. */
export function containerPlaces(object: unknown): Place[] {
  const { kind, spec } = (object ?? {}) as KubeObject & {
    spec?: Record<string, { spec?: Record<string, { spec?: PodSpec }> }>;
  };
  const podSpec = kind === "Pod" ? spec : (spec?.jobTemplate?.spec?.template ?? spec?.template)?.spec;
  const hasContainers = Array.isArray((podSpec as PodSpec | undefined)?.containers);
  return hasContainers ? placesIn(podSpec as PodSpec).filter(({ list }) => list !== "volumes") : [];
}

/** One evaluation of one policy. It starts again whenever it has had to wait, and so has no effects but its answers. */
export class Inspection implements Questions {
  /** Why each image that was not verified was not. */
  readonly causes = new Map<string, string>();
  /** By image. Such an image counts as verified meanwhile, so that its registry's outage hides no other's fault. */
  readonly outages = new Map<string, string>();
  readonly #parts: ImageParts;
  readonly #inspector: Inspector;
  readonly #evaluation: Evaluation;
  readonly #context: ValidateContext;
  readonly #statements = new Map<string, JsonObject>();
  readonly #matched = new Map<string, boolean | CelError>();
  readonly #unanswered = new Map<string, Miss>();
  #images: string[] = [];

  constructor(parts: ImageParts, inspector: Inspector, evaluation: Evaluation, context: ValidateContext) {
    this.#parts = parts;
    this.#inspector = inspector;
    this.#evaluation = evaluation;
    this.#context = context;
  }

  /** Offers the policy's expressions their variables, and gives all the images that the policy is about. */
  bind(): string[] | CelError {
    const { object, oldObject } = this.#context;
    const lists: Record<string, unknown[]> = { containers: [], initContainers: [], ephemeralContainers: [] };
    for (const { list, image } of containerPlaces(object ?? oldObject)) lists[list]?.push(image);
    const found = new Map(Object.entries(lists));
    for (const [name, extractor] of this.#parts.extractors) {
      const images = this.#evaluation.evaluate(extractor);
      if (images instanceof CelError) return images;
      if (!Array.isArray(images)) return new CelError(`images.${name} is no list`);
      found.set(name, images);
    }

    const matched = [...found].map(
      ([name, images]) => [name, images.map(String).filter((each) => this.matches(each))] as const,
    );
    const failure = [...this.#matched.values()].find((result) => result instanceof CelError);
    if (failure) return failure;
    const byName = (items: readonly { name: string }[]): JsonObject =>
      Object.fromEntries(items.map(({ name }) => [name, name]));
    const { attestors, attestations } = this.#parts.spec;
    this.#evaluation.bindings = {
      ...this.#evaluation.bindings,
      images: Object.fromEntries(matched),
      attestors: byName(attestors),
      attestations: byName(attestations),
      [INSPECTION]: this,
    };
    this.#images = [...new Set(matched.flatMap(([, images]) => images))];
    return this.#images;
  }

  matches(image: string): boolean | CelError {
    const known = this.#matched.get(image) ?? this.#test(image);
    this.#matched.set(image, known);
    return known;
  }

  /** With its digest. If there is none to be had, `causes` or `outages` says why. */
  resolve(image: string): ImageReference | CelError | undefined {
    const found = this.#lookUp(image);
    if (!("cause" in found)) return found;
    this.#note(image, found);
    return undefined;
  }

  isVerified(image: string): boolean {
    return this.#verified.has(image) || this.outages.has(image);
  }

  count(image: string, predicateType: string, names: readonly Value[]): number | CelError {
    const resolved = this.matches(image) && this.resolve(image);
    if (resolved instanceof CelError) return resolved;
    if (!resolved) return this.outages.has(image) ? names.length : 0;
    let count = 0;
    for (const name of names) {
      const attestor = this.#attestor(String(name));
      if (attestor instanceof CelError) return attestor;
      const outcome = this.#ask(`find ${predicateType} ${name}`, image, async (each) => {
        const found = this.#lookUp(each);
        if (found instanceof CelError || "cause" in found) return found;
        return this.#inspector.find(found, predicateType, attestor, this.#context);
      });
      if (outcome instanceof CelError) return outcome;
      if ("claim" in outcome) {
        this.#verified.add(image);
        this.#statements.set(`${image} ${predicateType}`, outcome.claim.statement);
      } else this.#note(image, outcome);
      if ("claim" in outcome || this.outages.has(image)) count++;
    }
    if (count > 0) this.causes.delete(image);
    return count;
  }

  predicateTypeOf(attestation: string): string | CelError {
    const type = this.#parts.spec.attestations.find(({ name }) => name === attestation)?.intoto.type;
    return type
      ? (getKey(PREDICATE_TYPES, type) ?? type)
      : new CelError(`the policy has no attestation ${attestation}`);
  }

  statement(image: string, predicateType: string): Value {
    const statement = this.#statements.get(`${image} ${predicateType}`);
    return (
      (statement as Value) ?? new CelError("a payload is known only once verifyAttestationSignatures() has found it")
    );
  }

  get #verified(): Set<string> {
    return this.#context.state(VERIFIED, () => new Set<string>());
  }

  #lookUp(image: string): ImageReference | Miss | CelError {
    return this.#ask("digest", image, (each) => this.#inspector.resolve(each, this.#context));
  }

  /**
   * Under `Ignore`, running out of time is an excuse, so no image may wait behind another: the question is asked of all
   * at once, and not again of one whose registry gave no answer.
   */
  #ask<T extends object>(
    question: string,
    image: string,
    ask: (image: string) => Promise<T | Miss>,
  ): T | Miss | CelError {
    if (this.#parts.spec.failurePolicy !== "Ignore" || !this.#images.includes(image)) {
      return awaited(`${question} ${image}`, () => ask(image));
    }
    const answers = awaited(question, () =>
      Promise.all(this.#images.map((each) => this.#unanswered.get(each) ?? ask(each))),
    );
    if (answers instanceof CelError) return answers;
    for (const [index, answer] of answers.entries()) {
      if ("isOutage" in answer) this.#unanswered.set(this.#images[index] as string, answer);
    }
    return answers[this.#images.indexOf(image)] as T | Miss;
  }

  #note(image: string, { cause, isExcusable }: Miss): void {
    (isExcusable ? this.outages : this.causes).set(image, cause);
  }

  /** A glob is tried on each spelling, so that none escapes it. */
  #test(image: string): boolean | CelError {
    const { spec, matchers } = this.#parts;
    if (spec.matchImageReferences.length === 0) return true;
    const globs = spec.matchImageReferences.map(({ glob }) => glob).filter(Boolean);
    if (spellingsOf(image).some((spelling) => matchesAnyGlob(globs, spelling))) return true;
    this.#evaluation.bindings = { ...this.#evaluation.bindings, ref: image };
    const results = matchers.map((matcher) => this.#evaluation.evaluate(matcher));
    return results.includes(true) || (results.find((result) => result instanceof CelError) ?? false);
  }

  #attestor(name: string): Attestor | CelError {
    const attestor = this.#parts.attestors.get(name);
    if (!attestor) return new CelError(`the policy has no attestor ${name}`);
    const { spec, material } = attestor;
    const text = typeof material === "string" ? material : this.#evaluation.evaluate(material);
    return text instanceof CelError ? text : { spec, material: String(text) };
  }
}

function spellingsOf(written: string): string[] {
  const [unpinned = ""] = written.split("@");
  const image = imageNamed(unpinned);
  if (!image) return [written];
  const full = repositoryName(image);
  const names = [
    full,
    `${image.registry}/${image.repository}`,
    full.replace(/^docker\.io\/library\//, "docker.io/"),
    full.replace(/^docker\.io\/(?:library\/)?/, ""),
  ];
  const suffixes = ["", `:${image.tag}`, written.slice(unpinned.length)];
  return [written, unpinned, ...names.flatMap((name) => suffixes.map((suffix) => name + suffix))];
}
