import * as v from "valibot";
import { isObject } from "../../kube/json.ts";
import * as is from "../../options/shapes.ts";
import { fields, listOf, nonEmptyList, text } from "../../options/shapes.ts";
import type { Identity } from "./keyless.ts";
import { globFault } from "./names.ts";

/** The text itself, or in postern.yaml where to read it. */
export type TextSource = string | { readonly env?: string; readonly file?: string };

export interface ImageRule {
  /** Globs of repositories, such as `registry.example/team/*`. */
  readonly images: readonly string[];
  /** PEM. Any one key or identity is enough. */
  readonly publicKeys?: readonly TextSource[];
  readonly identities?: readonly Identity[];
  /** Whether a plain signature is needed beside the attestations. It is, unless this is false. */
  readonly signature?: boolean;
  /** `condition` is CEL, over `predicate` and the whole `statement`. */
  readonly attestations?: readonly { readonly predicateType: string; readonly condition?: string }[];
}

export interface VerifyImagesOptions {
  /** An image must meet every rule that matches it. */
  readonly rules: readonly ImageRule[];
  /** Globs of the images that may run unverified, if no rule matches them. */
  readonly allowUnmatched?: readonly string[];
  /** Sigstore's trusted_root.json, for `identities`. */
  readonly trustedRoot?: TextSource;
  readonly dockerConfig?: TextSource;
  /** Of the type `kubernetes.io/dockerconfigjson`. */
  readonly pullSecret?: { readonly namespace: string; readonly name: string };
  /** What happens when a registry is down, slow or throttling. `Fail` unless given. */
  readonly failurePolicy?: "Fail" | "Ignore";
}

export function verifyImagesOptions(): v.GenericSchema<unknown, VerifyImagesOptions> {
  const options = fields({
    rules: nonEmptyList(rule()),
    allowUnmatched: v.optional(listOf(is.named(globFault))),
    trustedRoot: v.optional(textSource()),
    dockerConfig: v.optional(textSource()),
    pullSecret: v.optional(fields({ namespace: text(), name: text() })),
    failurePolicy: v.optional(is.oneOf(["Fail", "Ignore"])),
  });
  const hasRoot = ({ rules, trustedRoot }: VerifyImagesOptions): boolean =>
    trustedRoot !== undefined || rules.every(({ identities }) => !identities);
  return is.where(options, hasRoot, "identities need a trustedRoot");
}

export function identity(): v.GenericSchema<unknown, Identity> {
  const part = v.optional(text());
  const parts = fields({ issuer: part, issuerRegExp: part, subject: part, subjectRegExp: part });
  return is.exactlyOne(is.exactlyOne(parts, ["issuer", "issuerRegExp"]), ["subject", "subjectRegExp"]);
}

function rule(): v.GenericSchema<unknown, ImageRule> {
  const shape = fields({
    images: nonEmptyList(is.named(globFault)),
    publicKeys: v.optional(nonEmptyList(textSource())),
    identities: v.optional(nonEmptyList(identity())),
    signature: v.optional(is.flag()),
    attestations: v.optional(nonEmptyList(fields({ predicateType: text(), condition: v.optional(text()) }))),
  });
  const signed = is.where(
    shape,
    ({ publicKeys, identities }) => Boolean(publicKeys ?? identities),
    "give publicKeys or identities",
  );
  return is.where(
    signed,
    ({ signature = true, attestations }) => signature || Boolean(attestations),
    "without a signature, give attestations",
  );
}

function textSource(): v.GenericSchema<unknown, TextSource> {
  const place = is.exactlyOne(fields({ env: v.optional(text()), file: v.optional(text()) }), ["env", "file"]);
  return v.lazy((value) => (isObject(value) ? place : text()));
}
