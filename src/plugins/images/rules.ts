import { isObject, type JsonObject } from "../../kube/json.ts";
import { parseJson } from "../../kube/json-text.ts";
import { messageOf } from "../../kube/status.ts";
import { type Claim, SIGNATURE } from "./evidence.ts";
import { keyHolder, type Signer } from "./keys.ts";
import { compileGlobs, type ImageTest } from "./names.ts";
import type { ImageRule, TextSource, VerifyImagesOptions } from "./options.ts";
import type { Requirement } from "./search.ts";

export interface LoadedRule {
  readonly matches: ImageTest;
  readonly requirements: readonly Requirement[];
}

export type ReadText = (source: TextSource) => string;

/** Rejects, naming the option, if a key, the trusted root or a condition cannot be used. */
export function loadRules({ rules, trustedRoot = "" }: VerifyImagesOptions, read: ReadText): Promise<LoadedRule[]> {
  return Promise.all(rules.map((rule, index) => loadRule(rule, `rules[${index}]`, read, trustedRoot)));
}

async function loadRule(rule: ImageRule, field: string, read: ReadText, trustedRoot: TextSource): Promise<LoadedRule> {
  const { images, publicKeys = [], identities, signature = true, attestations = [] } = rule;
  const signers: Signer[] = [];
  for (const [index, key] of publicKeys.entries()) {
    signers.push(await inOption(`${field}.publicKeys[${index}]`, () => keyHolder(read(key))));
  }
  if (identities) {
    const root = await inOption("trustedRoot", () => rootIn(read(trustedRoot)));
    const { certifiedSigner } = await import("./keyless.ts");
    signers.push(await inOption(`${field}.identities`, () => certifiedSigner(identities, root)));
  }

  const requirements: Requirement[] = signature ? [{ signers, predicateType: SIGNATURE }] : [];
  for (const [index, { predicateType, condition }] of attestations.entries()) {
    const objection = condition
      ? await inOption(`${field}.attestations[${index}].condition`, () => compileCondition(condition))
      : undefined;
    requirements.push({ signers, predicateType, objection });
  }
  return { matches: compileGlobs(images), requirements };
}

async function compileCondition(source: string): Promise<(claim: Claim) => string | undefined> {
  return (await import("./condition.ts")).compileCondition(source);
}

export function rootIn(text: string): JsonObject {
  const root = parseJson(text);
  if (!isObject(root)) throw new Error("expected the JSON of a trusted_root.json");
  return root;
}

export async function inOption<T>(field: string, load: () => T | Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    throw new Error(`options.${field}: ${messageOf(error)}`);
  }
}
