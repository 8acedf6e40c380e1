import * as v from "valibot";
import { isObject } from "../../../kube/json.ts";
import type { KubeObject } from "../../../kube/objects.ts";
import { UnsupportedError } from "../../../kube/resource-error.ts";
import { identity } from "../../images/options.ts";
import { objectsIn } from "../../outside/registry.ts";
import { list, named, nonEmptyList, readSpec, text } from "../../policy/parts/spec.ts";
import { VALIDATING_POLICY } from "../spec.ts";

const onByDefault = v.nullish(v.boolean(), true);
const optionalText = v.nullish(v.string(), "");

const cosign = v.strictObject({
  key: v.nullish(
    v.strictObject({ data: optionalText, expression: optionalText, hashAlgorithm: v.nullish(v.literal("sha256")) }),
  ),
  keyless: v.nullish(v.strictObject({ identities: nonEmptyList(identity()) })),
  trustedRoot: v.nullish(v.strictObject({ value: optionalText, expression: optionalText })),
  ctlog: v.nullish(
    v.strictObject({
      url: optionalText,
      insecureIgnoreTlog: v.nullish(v.boolean()),
      insecureIgnoreSCT: v.nullish(v.boolean()),
    }),
  ),
  annotations: v.nullish(v.record(v.string(), v.string()), {}),
});

const IMAGE_POLICY = v.strictObject({
  ...VALIDATING_POLICY.entries,
  matchImageReferences: list(v.strictObject({ glob: optionalText, expression: optionalText })),
  images: named,
  attestors: list(v.strictObject({ name: text, cosign })),
  attestations: list(v.strictObject({ name: text, intoto: v.strictObject({ type: text }) })),
  credentials: v.nullish(
    v.strictObject({
      secrets: list(text),
      providers: list(v.literal("default")),
      allowInsecureRegistry: v.nullish(v.boolean()),
    }),
    {},
  ),
  validationConfigurations: v.nullish(
    v.strictObject({ mutateDigest: onByDefault, verifyDigest: onByDefault, required: onByDefault }),
    {},
  ),
});

export type ImagePolicySpec = v.InferOutput<typeof IMAGE_POLICY>;
export type AttestorSpec = ImagePolicySpec["attestors"][number];

/** The way forward, by a path under an attestor. */
const BEYOND_POSTERN = {
  notary: "Postern verifies only cosign's signatures: keep this policy in Kyverno",
  "cosign.certificate": "give the certificate's public key under key.data",
  "cosign.key.kms": "Postern calls no KMS: give the output of `cosign public-key` under key.data",
  "cosign.keyless.roots": "give a trusted_root.json under cosign.trustedRoot",
  "cosign.source": "Postern looks for signatures only beside the image: copy them there",
  "cosign.tuf": "Postern fetches no trusted root: give it under cosign.trustedRoot",
};

export function readImagePolicySpec(resource: KubeObject): ImagePolicySpec {
  const given = isObject(resource.spec) ? resource.spec : {};
  for (const [index, attestor] of objectsIn(given.attestors).entries()) {
    for (const [path, remedy] of Object.entries(BEYOND_POSTERN)) {
      const value = path.split(".").reduce<unknown>((holder, key) => isObject(holder) && holder[key], attestor);
      if (value) throw new UnsupportedError(resource, `spec.attestors[${index}].${path}`, remedy);
    }
  }
  const spec = readSpec(IMAGE_POLICY, resource);
  for (const [index, attestor] of spec.attestors.entries()) {
    const lack = lackOf(attestor);
    if (lack) throw new UnsupportedError(resource, `spec.attestors[${index}].cosign`, lack);
  }
  return spec;
}

function lackOf({ cosign: { key, keyless, trustedRoot, ctlog } }: AttestorSpec): string | undefined {
  if (Boolean(key) === Boolean(keyless)) return "give either key or keyless";
  if (keyless) {
    return trustedRoot
      ? undefined
      : "Postern fetches no trusted root: give Sigstore's trusted_root.json under trustedRoot.value";
  }
  if (ctlog?.insecureIgnoreTlog) return undefined;
  return "Postern does not look for a key's signature in a transparency log: set ctlog.insecureIgnoreTlog, or keep this policy in Kyverno";
}
