// Kyverno's ImageValidatingPolicy, for cosign, on the verifier of the plugin verify-images.

import { CelError, type Dialect, type Evaluation } from "../../../cel/index.ts";
import { copy, overwrite } from "../../../kube/json.ts";
import type { KubeObject } from "../../../kube/objects.ts";
import { ResourceError } from "../../../kube/resource-error.ts";
import { messageOf } from "../../../kube/status.ts";
import type { Plugin } from "../../../pipeline/plugin.ts";
import { MOST_IMAGES } from "../../images/places.ts";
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
    if (images.length > MOST_IMAGES)
      return { conclusion: "fail", message: `at most ${MOST_IMAGES} images are verified` };
    if (phase === "mutate") return this.#pin(trial, inspection);

    const { verifyDigest, required } = this.spec.validationConfigurations;
    const unpinned = verifyDigest ? this.#findUnpinned(trial, inspection, images) : undefined;
    if (unpinned?.conclusion === "fail") return unpinned;

    const verdict = super.judge(trial, evaluation);
    const causes = describe(inspection.causes);
    if (verdict.conclusion === "fail")
      return causes ? { ...verdict, message: `${verdict.message} (${causes})` } : verdict;
    const unverified =
      verdict.conclusion === "pass" && required && images.find((image) => !inspection.isVerified(image));
    if (unverified) return { conclusion: "fail", message: causes || `no policy has verified the image ${unverified}` };
    return outageOf(inspection) ?? (verdict.conclusion === "pass" && unpinned ? unpinned : verdict);
  }

  protected override act(trial: Trial<Body>, verdict: Verdict): void {
    if (verdict.mutated) overwrite(trial.context.object, verdict.mutated);
    else super.act(trial, verdict);
  }

  /** An image that cannot be resolved is left to validation. */
  #pin(trial: Trial<Body>, inspection: Inspection): Verdict {
    const running = runningImages(trial);
    const isDue = (image: string): boolean => isNewTag(image, running) && inspection.matches(image) === true;
    const mutated = copy(trial.context.object) as KubeObject;
    const places = containerPlaces(mutated).filter(({ image }) => isDue(image));
    for (const place of places) {
      const resolved = inspection.resolve(place.image);
      if (resolved instanceof CelError) return failed(resolved, trial);
      if (resolved) place.pin(resolved.digest);
    }
    const outage = this.spec.failurePolicy === "Ignore" ? undefined : outageOf(inspection);
    return outage ?? (places.length > 0 ? { conclusion: "pass", mutated } : { conclusion: "skip" });
  }

  /** A tag is a violation, unless an outage may be why it was not pinned: then the failure policy decides. */
  #findUnpinned(trial: Trial<Body>, inspection: Inspection, images: readonly string[]): Verdict | undefined {
    const { object, isEnforced, isAudit } = trial.context;
    const isPinningTolerant = this.spec.validationConfigurations.mutateDigest && this.spec.failurePolicy === "Ignore";
    const excused = isPinningTolerant ? containerPlaces(object).map(({ image }) => image) : [];
    const running = runningImages(trial);
    let failure: Verdict | undefined;
    for (const image of images.filter((each) => isNewTag(each, running))) {
      const resolved = inspection.resolve(image);
      if (inspection.causes.size > 0) return { conclusion: "fail", message: describe(inspection.causes) };
      if (resolved instanceof CelError) failure ??= failed(resolved, trial);
      else if (resolved && isEnforced && !isAudit) {
        const message = `image ${image} has no digest`;
        if (!excused.includes(image)) return { conclusion: "fail", message };
        failure ??= { conclusion: "error", message };
      }
    }
    return failure;
  }
}

function isNewTag(image: string, running: readonly string[]): boolean {
  return !image.includes("@") && !running.includes(image);
}

function describe(byImage: ReadonlyMap<string, string>): string {
  return [...byImage].map(([image, cause]) => `image ${image}: ${cause}`).join("; ");
}

function outageOf({ outages }: Inspection): Verdict | undefined {
  return outages.size > 0 ? { conclusion: "error", message: describe(outages) } : undefined;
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
