import { messageOf } from "../../kube/status.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";
import { RegistryOutage, type Repository } from "../outside/registry.ts";
import { bundleLeads, type Claim, type Evidence, type Lead, SIGNATURE, taggedLeads } from "./evidence.ts";
import type { Signer } from "./keys.ts";

/** Something that must have been said of an image, by any one of `signers`. */
export interface Requirement {
  readonly signers: readonly Signer[];
  /** `SIGNATURE` for a plain signature. */
  readonly predicateType: string;
  /** A bundle of any predicate type counts as a signature, as it does for `cosign verify`. */
  readonly takesAnyBundle?: boolean;
  /** Gives why a claim that a trusted signer made is not enough, or nothing if it is. */
  objection?(claim: Claim): string | undefined;
}

/** The claim that meets a requirement, or else why there is none. */
export type Outcome = { readonly claim: Claim; readonly cause?: undefined } | { readonly cause: string };

// In each of the two formats.
const MOST_LEADS = 32;
const MOST_CAUSES_SHOWN = 3;

/** Rejects only if the registry's outage may have hidden the answer. */
export async function search(repository: Repository, digest: string, requirement: Requirement): Promise<Outcome> {
  const { predicateType, takesAnyBundle } = requirement;
  const formats = [
    () => taggedLeads(repository, digest, predicateType),
    () => bundleLeads(repository, digest, takesAnyBundle ? undefined : predicateType),
  ];
  const causes = new Set<string>();
  for (const findLeads of formats) {
    const leads = await findLeads().catch((error): Lead[] => [() => Promise.reject(error)]);
    if (leads.length > MOST_LEADS) causes.add(`only the newest ${MOST_LEADS} of ${leads.length} were tried`);
    for (const lead of leads.slice(0, MOST_LEADS)) {
      const outcome = await follow(lead, digest, requirement);
      if (outcome?.cause) causes.add(outcome.cause);
      else if (outcome) return outcome;
    }
  }
  const what = predicateType === SIGNATURE ? "signature" : `attestation of the type ${predicateType}`;
  if (causes.size === 0) return { cause: predicateType === SIGNATURE ? "it is not signed" : `it has no ${what}` };
  return { cause: `no ${what} counts: ${[...causes].slice(0, MOST_CAUSES_SHOWN).join("; ")}` };
}

/** Gives nothing for evidence of something else. Anyone who can push can add rubbish, which must not hide what is good. */
async function follow(lead: Lead, digest: string, requirement: Requirement): Promise<Outcome | undefined> {
  try {
    const evidence = await lead();
    if (!evidence) return undefined;
    if (evidence.claim.predicateType !== requirement.predicateType && !requirement.takesAnyBundle) return undefined;
    const cause = await weigh(evidence, digest, requirement);
    return cause ? { cause } : { claim: evidence.claim };
  } catch (error) {
    if (error instanceof RegistryOutage) throw error;
    return { cause: error instanceof PlainFailure ? messageOf(error) : "it is malformed" };
  }
}

async function weigh(
  evidence: Evidence,
  digest: string,
  { signers, objection }: Requirement,
): Promise<string | undefined> {
  const denials = await Promise.all(signers.map((signer) => signer.disowns(evidence)));
  if (!denials.includes(undefined)) return [...new Set(denials)].join(", and ") || "no signer is trusted";
  if (!evidence.claim.digests.includes(digest)) return "it was made for another digest";
  return objection?.(evidence.claim);
}
