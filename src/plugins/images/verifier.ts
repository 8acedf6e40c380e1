import type { Awaitable } from "../../kube/awaitable.ts";
import { messageOf } from "../../kube/status.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import type { ImageReference } from "../outside/image-reference.ts";
import { RegistryOutage, type Repository } from "../outside/registry.ts";
import { type Logins, loginsIn, loginsInSecret } from "./credentials.ts";
import { compileGlobs, type ImageTest, imageNamed, registryIn, repositoryName } from "./names.ts";
import type { VerifyImagesOptions } from "./options.ts";
import { inOption, type LoadedRule, loadRules, type ReadText } from "./rules.ts";
import { type Requirement, search } from "./search.ts";
import { createMemory, unexcused, Visits } from "./visits.ts";

export type Verdict =
  /** `pin` is the digest that was verified, if the image was named by a tag. */
  | { readonly type: "admitted"; readonly pin?: string }
  | { readonly type: "denied" | "unmatched"; readonly cause: string };

type Context = Pick<ValidateContext, "cluster" | "deadline">;

const ADMITTED: Verdict = { type: "admitted" };

export async function loadVerifier(options: VerifyImagesOptions, read: ReadText): Promise<Verifier> {
  const { dockerConfig } = options;
  // Read again for each visit, as a registry's password may be rotated every few hours.
  const readLogins = (): Logins => (dockerConfig ? loginsIn(read(dockerConfig)) : new Map());
  await inOption("dockerConfig", readLogins);
  return new Verifier(await loadRules(options, read), options, readLogins);
}

/** Judges images by their names. */
export class Verifier {
  readonly #rules: readonly LoadedRule[];
  readonly #isLetThrough: ImageTest;
  readonly #namedRegistries: readonly string[];
  readonly #ignoresOutages: boolean;
  readonly #pullSecret: VerifyImagesOptions["pullSecret"];
  readonly #readLogins: () => Logins;
  readonly #visits = new Visits<Verdict>();
  /** By `keyOf`, and by each pinned spelling, which spares a known image even the parsing of its name. */
  readonly #verified = createMemory<true>();

  constructor(rules: readonly LoadedRule[], options: VerifyImagesOptions, readLogins: () => Logins) {
    this.#rules = rules;
    this.#isLetThrough = compileGlobs(options.allowUnmatched ?? []);
    this.#namedRegistries = options.rules.flatMap(({ images }) => images.map(registryIn));
    this.#ignoresOutages = options.failurePolicy === "Ignore";
    this.#pullSecret = options.pullSecret;
    this.#readLogins = readLogins;
  }

  /** A promise only if a registry has to be asked. It rejects if that is down, slow or throttling. */
  judge(name: string, context: Context): Awaitable<Verdict> {
    if (this.#verified.get(name)) return ADMITTED;
    const image = imageNamed(name);
    if (!image) return { type: "unmatched", cause: "that is not the name of an image" };
    const requirements = this.#rules.filter(({ matches }) => matches(image)).flatMap((rule) => rule.requirements);
    if (requirements.length === 0) {
      const cause = `no rule covers ${repositoryName(image)}: add one, or list it under allowUnmatched`;
      return this.#isLetThrough(image) ? ADMITTED : { type: "unmatched", cause };
    }
    return this.#verified.get(keyOf(image, image.digest)) ? ADMITTED : this.#ask(name, image, requirements, context);
  }

  async #ask(
    name: string,
    image: ImageReference,
    requirements: readonly Requirement[],
    context: Context,
  ): Promise<Verdict> {
    const secret = this.#pullSecret;
    const fromSecret = secret && (await loginsInSecret(context.cluster, secret.namespace, secret.name));
    const login = fromSecret?.get(image.registry) ?? this.#readLogins().get(image.registry);
    const isNamed = this.#namedRegistries.includes(image.registry);
    const mustAnswer = this.#ignoresOutages && !isNamed;
    const errand = { login, isNamed, deadline: mustAnswer ? context.deadline : undefined };
    try {
      return await this.#visits.make(image, errand, (at) => this.#verify(name, image, requirements, at));
    } catch (error) {
      if (error instanceof RegistryOutage && mustAnswer) return { type: "denied", cause: unexcused(error) };
      if (error instanceof RegistryOutage || !(error instanceof PlainFailure)) throw error;
      return { type: "denied", cause: messageOf(error) };
    }
  }

  /** A tag is resolved each time, since it may have moved. */
  async #verify(
    name: string,
    image: ImageReference,
    requirements: readonly Requirement[],
    at: Repository,
  ): Promise<Verdict> {
    const digest = image.digest || (await at.manifest(image.tag)).digest;
    const key = keyOf(image, digest);
    if (!this.#verified.get(key)) {
      for (const requirement of requirements) {
        const { cause } = await search(at, digest, requirement);
        if (cause) return { type: "denied", cause };
      }
      this.#verified.set(key, true);
    }
    this.#verified.set(image.digest ? name : `${name}@${digest}`, true, {
      ttl: Math.max(1, Math.floor(this.#verified.getRemainingTTL(key))),
    });
    return image.digest ? ADMITTED : { type: "admitted", pin: digest };
  }
}

/** The spaces keep it from being the spelling of some other image. */
function keyOf({ registry, repository }: ImageReference, digest: string): string {
  return `${registry} ${repository} ${digest}`;
}
