import { CelError, type Dialect, type Value } from "../../../cel/index.ts";
import type { Implementation, Library, Run } from "../../../cel/libraries/library.ts";
import { DYN, named, STRING } from "../../../cel/types.ts";
import { SIGNATURE } from "../../images/evidence.ts";
import { dialectFor } from "../dialect.ts";
import { waiting } from "../libraries/host.ts";
import { imageData } from "../libraries/images.ts";

/** The binding's name. No expression can spell it. */
export const INSPECTION = "@inspection";

/** What the functions ask of the policy that calls them. Each may stop the evaluation to wait. */
export interface Questions {
  /** How many of the attestors have said that of the image. */
  count(image: string, predicateType: string, attestors: readonly Value[]): number | CelError;
  predicateTypeOf(attestation: string): string | CelError;
  statement(image: string, predicateType: string): Value;
}

function imageVerificationLibrary(): Library {
  const asking = (run: Run): Implementation => ({ ...waiting(run), binding: INSPECTION });
  const withType = (questions: Questions, attestation: string, use: (type: string) => Value): Value => {
    const type = questions.predicateTypeOf(attestation);
    return type instanceof CelError ? type : use(type);
  };
  return {
    "verifyImageSignatures(string, list(dyn)): int": asking((questions: Questions, image: string, attestors: Value[]) =>
      questions.count(image, SIGNATURE, attestors),
    ),
    "verifyAttestationSignatures(string, string, list(dyn)): int": asking(
      (questions: Questions, image: string, attestation: string, attestors: Value[]) =>
        withType(questions, attestation, (type) => questions.count(image, type, attestors)),
    ),
    "extractPayload(string, string): dyn": asking((questions: Questions, image: string, attestation: string) =>
      withType(questions, attestation, (type) => questions.statement(image, type)),
    ),
    "getImageData(string): dyn": waiting(imageData),
  };
}

export function imageDialectFor(namespace: string): Dialect {
  const dialect = dialectFor(namespace);
  return {
    ...dialect,
    libraries: dialect.libraries?.with({ imageVerification: imageVerificationLibrary }),
    declared: {
      ...dialect.declared,
      images: named("map", STRING, named("list", STRING)),
      attestors: named("map", STRING, DYN),
      attestations: named("map", STRING, STRING),
      ref: STRING,
    },
  };
}
