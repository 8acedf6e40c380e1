import type { Pod } from "../../../schemas/types/core-v1.ts";
import { type Awaitable, after, isPromise } from "../../kube/awaitable.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";
import { definePlugin, type Plugin, type ValidateContext } from "../../pipeline/plugin.ts";
import { checkOptions, type PluginHost } from "../options.ts";
import { type TextSource, type VerifyImagesOptions, verifyImagesOptions } from "./options.ts";
import { MOST_IMAGES, newPlaces, type Place } from "./places.ts";
import type { Verdict, Verifier } from "./verifier.ts";

export type { VerifyImagesOptions };

const NAME = "verify-images";

/** Admits only Pods whose images are signed as the rules say, and pins each to the digest that was verified. */
export function verifyImages(given: VerifyImagesOptions, host?: PluginHost): Plugin {
  const options = checkOptions(NAME, verifyImagesOptions(), given);
  const { pullSecret, failurePolicy } = options;
  let verifier: Verifier;

  const read = (source: TextSource): string => {
    if (typeof source === "string") return source;
    if (host) return host.read(source);
    throw new Error("env and file work in postern.yaml: in code, give the text itself");
  };

  return definePlugin({
    name: NAME,
    match: { kinds: ["v1/Pod"], operations: ["CREATE", "UPDATE"], subResources: ["", "ephemeralcontainers"] },
    reads: pullSecret ? [{ kind: "v1/Secret", ...pullSecret }] : [],
    failurePolicy,
    // A later mutator may add a sidecar.
    reinvocationPolicy: "IfNeeded",
    async setup() {
      verifier ??= await (await import("./verifier.ts")).loadVerifier(options, read);
    },
    mutate(context) {
      const pending = judgeImages(verifier, context, (place, verdict) => {
        // An image that no rule covers is left to `validate`, as a later mutator may point it at a mirror.
        if (verdict.type === "denied") refuse(context, place, verdict.cause);
        else if (verdict.type === "admitted" && verdict.pin) place.pin(verdict.pin);
      });
      // Failing would undo the other images' pins. `validate` meets the failure again, and tells of it.
      return failurePolicy === "Ignore" && isPromise(pending) ? pending.catch(() => {}) : pending;
    },
    validate: (context) =>
      judgeImages(verifier, context, (place, verdict) => {
        if (verdict.type !== "admitted") refuse(context, place, verdict.cause);
        else if (verdict.pin && context.isEnforced) {
          // The outage that this policy tolerates may be why.
          if (failurePolicy === "Ignore") throw new PlainFailure(`spec.${place.field} is signed, but was not pinned`);
          refuse(context, place, `it was set after images were pinned, and its tag could move: add @${verdict.pin}`);
        }
      }),
  });
}

/** Each verdict is acted on as it arrives, so that one registry's outage cannot hide another image's refusal. */
function judgeImages(
  verifier: Verifier,
  context: ValidateContext<Pod>,
  act: (place: Place, verdict: Verdict) => void,
): Awaitable<void> {
  const { object, oldObject, deny } = context;
  const places = newPlaces(object.spec, oldObject?.spec);
  if (places.length > MOST_IMAGES) return deny(`a Pod may have at most ${MOST_IMAGES} images to verify`);
  const pending = places
    .map((place) => after(verifier.judge(place.image, context), (verdict) => act(place, verdict)))
    .filter(isPromise);
  if (pending.length === 0) return;
  return Promise.allSettled(pending).then((results) => {
    const failure = results.find((result) => result.status === "rejected");
    if (failure) throw failure.reason;
  });
}

function refuse({ deny }: ValidateContext<Pod>, { image, field }: Place, cause: string): void {
  deny(`image ${JSON.stringify(image.slice(0, 300))}: ${cause}`, { field: `spec.${field}` });
}
