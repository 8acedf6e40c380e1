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
import { createMemory, Visits } from "../../images/visits.ts";
import type { ImageReference } from "../../outside/image-reference.ts";
import { digestOf } from "../../outside/registry.ts";
import type { AttestorSpec, ImagePolicySpec } from "./spec.ts";

/** An attestor with its key, or its trusted root, which an expression may have given. */
export interface Attestor {
  readonly spec: AttestorSpec;
  readonly material: string;
}

export async function signerOf({ spec: { cosign }, material }: Attestor): Promise<Signer> {
  if (!cosign.keyless) return keyHolder(material);
  return (await import("../../images/keyless.ts")).certifiedSigner(cosign.keyless.identities, rootIn(material));
}

/** Asks registries on behalf of one policy. */
export class Inspector {
  readonly #namedHosts: readonly string[];
  readonly #secrets: readonly string[];
  readonly #namespace: string;
  readonly #resolving = new Visits<string>();
  readonly #searching = new Visits<Outcome>();
  readonly #claims = createMemory<Claim>((claim) => 2 * stringifyJson(claim.statement).length);

  /** `namespace` is where its Secrets are. */
  constructor({ matchImageReferences, credentials }: ImagePolicySpec, namespace: string) {
    const hosts = matchImageReferences.map(({ glob }) => (glob.split("/")[0] as string).replace(/\*+$/, ""));
    this.#namedHosts = hosts.filter(Boolean).map(canonicalHost);
    this.#secrets = credentials.secrets;
    this.#namespace = namespace;
  }

  async digestOf(name: string, context: ValidateContext): Promise<string> {
    const image = this.#reach(name, context);
    if (image.digest) return image.digest;
    const login = await this.#login(image, context);
    return this.#resolving.make(image, login, "", async (at) => (await at.manifest(image.tag)).digest);
  }

  async find(
    name: string,
    digest: string,
    predicateType: string,
    attestor: Attestor,
    context: ValidateContext,
  ): Promise<Outcome> {
    const image = { ...this.#reach(name, context), digest };
    const trust = await digestOf(new TextEncoder().encode(attestor.material));
    const purpose = `${predicateType} ${attestor.spec.name} ${trust}`;
    const key = `${image.registry} ${image.repository} ${digest} ${purpose}`;
    const claim = this.#claims.get(key);
    if (claim) return { claim };

    return this.#searching.make(image, await this.#login(image, context), purpose, async (at) => {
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
  }

  /** A Pod's author chooses the registry, so one that no glob names has to be allowed. */
  #reach(name: string, { allowedHosts }: ValidateContext): ImageReference {
    const image = imageNamed(name);
    if (!image) throw new PlainFailure("that is not the name of an image");
    if (matchesAnyGlob([...this.#namedHosts, ...allowedHosts.map(canonicalHost)], image.registry)) return image;
    throw new PlainFailure(`${image.registry} is named neither in matchImageReferences nor under allowedHosts`);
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
