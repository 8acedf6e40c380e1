// Kyverno's ImageValidatingPolicy, for cosign, on the verifier of the plugin verify-images.
import { CelError, type Dialect, type Evaluation } from "../../../cel/index.ts";
import { copy, overwrite } from "../../../kube/json.ts";
import type { KubeObject } from "../../../kube/objects.ts";
import { ResourceError } from "../../../kube/resource-error.ts";
import { messageOf } from "../../../kube/status.ts";
import type { Plugin } from "../../../pipeline/plugin.ts";
import type { Expressions } from "../../policy/parts/expressions.ts";
import { compileValidations } from "../../policy/parts/validations.ts";
import type { Generated } from "../autogen.ts";
import type { Hook, Trial, Verdict } from "../policy.ts";
import { JudgingPolicy, type Validations } from "../validating.ts";
import { containerPlaces, type ImageParts, Inspection } from "./inspection.ts";
import { Inspector, signerOf } from "./inspector.ts";
import { imageDialectFor } from "./library.ts";
import { type AttestorSpec, type ImagePolicySpec, readImagePolicySpec } from "./spec.ts";

export { readImagePolicySpec };

type Body = Validations & ImageParts & { readonly inspector: Inspector };

const KYVERNOS_NAMESPACE = "kyverno";

/** Throws for a key or a trusted root that is written out and cannot be used, here or at all. */
export async function tryAttestors(resource: KubeObject): Promise<void> {
  for (const [index, spec] of readImagePolicySpec(resource).attestors.entries()) {
    const { value, expression } = materialOf(spec);
    if (expression) continue;
    await signerOf({ spec, material: value }).catch((error) => {
      throw new ResourceError(resource, `spec.attestors[${index}].cosign`, messageOf(error));
    });
  }
}

export class ImagePolicy extends JudgingPolicy<ImagePolicySpec, Body> {
  protected override dialect(namespace: string): Dialect {
    return imageDialectFor(namespace);
  }

  protected compileBody({ spec }: Generated<ImagePolicySpec>, expressions: Expressions): Body {
    const { kind, metadata } = expressions.resource;
    const attestors = spec.attestors.map((attestor, index) => {
      const { field, value, expression } = materialOf(attestor);
      const material = expression ? expressions.compile(`attestors[${index}].${field}`, expression, "message") : value;
      return [attestor.name, { spec: attestor, material }] as const;
    });
    return {
      spec,
      validations: compileValidations(spec.validations, expressions),
      matchers: spec.matchImageReferences.flatMap(({ expression }, index) =>
        expression ? expressions.compile(`matchImageReferences[${index}].expression`, expression, "condition") : [],
      ),
      extractors: spec.images.map(({ name, expression }, index) => [
        name,
        expressions.compile(`images[${index}].expression`, expression, "images"),
      ]),
      attestors: new Map(attestors),
      inspector: new Inspector(
        spec,
        kind.startsWith("Namespaced") ? metadata.namespace || "default" : KYVERNOS_NAMESPACE,
      ),
    };
  }

  protected override hooks(hook: Hook): Partial<Plugin> {
    const validating = super.hooks(hook);
    if (!this.spec.validationConfigurations.mutateDigest) return validating;
    return { ...validating, reinvocationPolicy: "IfNeeded", mutate: (context) => hook(context, "mutate") };
  }

  protected override judge(trial: Trial<Body>, evaluation: Evaluation): Verdict {
    const { context, variant, phase } = trial;
    const inspection = new Inspection(variant.body, variant.body.inspector, evaluation, context);
    const images = inspection.bind();
    if (images instanceof CelError) return failed(images, trial);
    if (phase === "mutate") return pin(trial, inspection);

    const { verifyDigest, required } = this.spec.validationConfigurations;
    const running = runningImages(trial);
    const tagged = images.find((image) => !image.includes("@") && !running.includes(image));
    // If the registry is why it was not pinned, the failure policy decides.
    const digest = tagged && verifyDigest && inspection.digestOf(tagged);
    if (digest instanceof CelError) return failed(digest, trial);
    if (digest && context.isEnforced && !context.isAudit)
      return { conclusion: "fail", message: `image ${tagged} has no digest` };

    const verdict = super.judge(trial, evaluation);
    const causes = [...inspection.causes].map(([image, cause]) => `image ${image}: ${cause}`).join("; ");
    if (verdict.conclusion === "fail" && causes) return { ...verdict, message: `${verdict.message} (${causes})` };
    const unverified =
      verdict.conclusion === "pass" && required && images.find((image) => !inspection.isVerified(image));
    return unverified
      ? { conclusion: "fail", message: causes || `no policy has verified the image ${unverified}` }
      : verdict;
  }

  protected override act(trial: Trial<Body>, verdict: Verdict): void {
    if (verdict.mutated) overwrite(trial.context.object, verdict.mutated);
    else super.act(trial, verdict);
  }
}

function pin(trial: Trial<Body>, inspection: Inspection): Verdict {
  const isDue = ({ image }: { image: string }): boolean => !image.includes("@") && inspection.matches(image) === true;
  const running = runningImages(trial);
  const mutated = copy(trial.context.object) as KubeObject;
  const places = containerPlaces(mutated).filter((place) => isDue(place) && !running.includes(place.image));
  for (const place of places) {
    const digest = inspection.digestOf(place.image);
    if (digest instanceof CelError) return failed(digest, trial);
    place.pin(digest);
  }
  return places.length > 0 ? { conclusion: "pass", mutated } : { conclusion: "skip" };
}

/** These keep their tags, since pinning one would restart its container. */
function runningImages({ context: { oldObject } }: Trial<Body>): string[] {
  return oldObject?.kind === "Pod" ? containerPlaces(oldObject).map(({ image }) => image) : [];
}

function failed({ message }: CelError, { context }: Trial<Body>): Verdict {
  return { conclusion: "error", message: context.errorText(message) };
}

function materialOf({ cosign: { key, trustedRoot } }: AttestorSpec): {
  field: string;
  value: string;
  expression: string;
} {
  if (key) return { field: "cosign.key.expression", value: key.data, expression: key.expression };
  return { field: "cosign.trustedRoot.expression", value: "", expression: "", ...trustedRoot };
}
