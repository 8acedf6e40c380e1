import { matchesAnyGlob } from "../../../kube/glob.ts";
import { getKey } from "../../../kube/json.ts";
import { stringifyJson } from "../../../kube/json-text.ts";
import { PlainFailure } from "../../../pipeline/hooks/secrets.ts";
import type { ValidateContext } from "../../../pipeline/plugin.ts";
import { loginsInSecret } from "../../images/credentials.ts";
import { type Claim, SIGNATURE } from "../../images/evidence.ts";
import { keyHolder, type Signer } from "../../images/keys.ts";
import { canonicalHost, imageNamed } from "../../images/names.ts";
import { rootIn } from "../../images/rules.ts";
import { type Outcome, search } from "../../images/search.ts";
import { createMemory, type Errand, unexcused, Visits } from "../../images/visits.ts";
import type { ImageReference } from "../../outside/image-reference.ts";
import { digestOf, RegistryOutage } from "../../outside/registry.ts";
import type { AttestorSpec, ImagePolicySpec } from "./spec.ts";

/** An attestor with its key, or its trusted root, which an expression may have given. */
export interface Attestor {
  readonly spec: AttestorSpec;
  readonly material: string;
}

/** Why there is no answer about an image. */
export interface Miss {
  readonly cause: string;
  readonly isOutage?: boolean;
  /** The failure policy decides, and the image is not held against the request. */
  readonly isExcusable?: boolean;
}

export async function signerOf({ spec: { cosign }, material }: Attestor): Promise<Signer> {
  if (!cosign.keyless) return keyHolder(material);
  return (await import("../../images/keyless.ts")).certifiedSigner(cosign.keyless.identities, rootIn(material));
}

/** Asks registries on behalf of one policy. */
export class Inspector {
  readonly #namedHosts: readonly string[];
  readonly #ignoresOutages: boolean;
  readonly #secrets: readonly string[];
  readonly #namespace: string;
  readonly #resolving = new Visits<string>();
  readonly #searching = new Visits<Outcome>();
  readonly #claims = createMemory<Claim>((claim) => 2 * stringifyJson(claim.statement).length);

  /** `namespace` is where its Secrets are. */
  constructor({ matchImageReferences, credentials, failurePolicy }: ImagePolicySpec, namespace: string) {
    const hosts = matchImageReferences.map(({ glob }) => (glob.split("/")[0] as string).replace(/\*+$/, ""));
    this.#namedHosts = hosts.filter(Boolean).map(canonicalHost);
    this.#ignoresOutages = failurePolicy === "Ignore";
    this.#secrets = credentials.secrets;
    this.#namespace = namespace;
  }

  /** The image, with its digest. */
  async resolve(name: string, context: ValidateContext): Promise<ImageReference | Miss> {
    const image = this.#reach(name, context);
    if ("cause" in image || image.digest) return image;
    const errand = await this.#errand(image, context);
    try {
      const digest = await this.#resolving.make(image, errand, async (at) => (await at.manifest(image.tag)).digest);
      return { ...image, digest };
    } catch (error) {
      if (error instanceof RegistryOutage) return this.#missFor(error, errand);
      if (error instanceof PlainFailure) return { cause: error.message };
      throw error;
    }
  }

  /** `image` is one that `resolve` gave. */
  async find(
    image: ImageReference,
    predicateType: string,
    attestor: Attestor,
    context: ValidateContext,
  ): Promise<Outcome | Miss> {
    const { digest } = image;
    const trust = await digestOf(new TextEncoder().encode(attestor.material));
    const purpose = `${predicateType} ${attestor.spec.name} ${trust}`;
    const key = `${image.registry} ${image.repository} ${digest} ${purpose}`;
    const claim = this.#claims.get(key);
    if (claim) return { claim };

    const errand = await this.#errand(image, context, purpose);
    const searching = this.#searching.make(image, errand, async (at) => {
      const signers = [await signerOf(attestor)];
      const objection = (said: Claim): string | undefined => missingAnnotation(attestor.spec, said);
      const outcome = await search(at, digest, {
        signers,
        predicateType,
        takesAnyBundle: predicateType === SIGNATURE,
        objection,
      });
      if (outcome.cause === undefined) this.#claims.set(key, outcome.claim);
      return outcome;
    });
    return searching.catch((error) => {
      if (error instanceof RegistryOutage) return this.#missFor(error, errand);
      throw error;
    });
  }

  /** A Pod's author chooses the registry, so one that no glob names has to be allowed. */
  #reach(name: string, context: ValidateContext): ImageReference | Miss {
    const image = imageNamed(name);
    if (!image) return { cause: "that is not the name of an image" };
    if (matchesAnyGlob(this.#hosts(context), image.registry)) return image;
    return { cause: `${image.registry} is named neither in matchImageReferences nor under allowedHosts` };
  }

  #hosts({ allowedHosts }: ValidateContext): string[] {
    return [...this.#namedHosts, ...allowedHosts.map(canonicalHost)];
  }

  async #errand(image: ImageReference, context: ValidateContext, purpose?: string): Promise<Errand> {
    return {
      purpose,
      login: await this.#login(image, context),
      isNamed: this.#hosts(context).includes(image.registry),
      deadline: this.#ignoresOutages ? context.deadline : undefined,
    };
  }

  #missFor(outage: RegistryOutage, { isNamed }: Errand): Miss {
    const isExcusable = isNamed || !this.#ignoresOutages;
    return { cause: isExcusable ? outage.message : unexcused(outage), isOutage: true, isExcusable };
  }

  async #login({ registry }: ImageReference, { cluster }: ValidateContext): Promise<string | undefined> {
    for (const secret of this.#secrets) {
      const login = (await loginsInSecret(cluster, this.#namespace, secret)).get(registry);
      if (login) return login;
    }
    return undefined;
  }
}

function missingAnnotation({ cosign }: AttestorSpec, { annotations }: Claim): string | undefined {
  const missing = Object.entries(cosign.annotations).find(([key, value]) => getKey(annotations, key) !== value);
  return missing && `it lacks the annotation ${missing.join("=")}`;
}
