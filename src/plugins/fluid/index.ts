import * as v from "valibot";
import { fields } from "../../options/shapes.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";
import { checkOptions } from "../options.ts";
import { denyOnRefusal } from "../refusal.ts";
import { followCaches, preferNodesWithoutCache, requireNodesWithFuse } from "./affinity.ts";
import { type DatasetClaim, findDatasetClaims, fluidKinds, type Pod, type PodContext, volumesOf } from "./datasets.ts";
import { mountsOf } from "./mounts.ts";
import { addPrefetcher } from "./prefetcher.ts";
import { INJECTED_LABEL, injectSidecars } from "./sidecars.ts";

export interface FluidOptions {
  /** Runs each FUSE client as one restartable init container, which init containers can read from too. */
  readonly nativeSidecar?: boolean;
  /** The file prefetcher's image, for Pods that name none. */
  readonly prefetcherImage?: string;
}

type Mode = "serverless" | "serverful";

const NAME = "fluid";
const PREFETCHER_IMAGE = "fluidcloudnative/fluid-file-prefetcher:v0.1.0";
const SERVERLESS = "serverless.fluid.io/inject";
const SERVERFUL = "fuse.serverful.fluid.io/inject";
const USAGE_ANNOTATION = "fluid.io/datasets-in-use";

function fluidOptions(): v.GenericSchema<unknown, FluidOptions> {
  return fields({
    nativeSidecar: v.optional(v.boolean()),
    prefetcherImage: v.optional(v.pipe(v.string(), v.nonEmpty())),
  });
}

/** Schedules Pods near their Fluid datasets, or gives them a FUSE sidecar. It writes nothing to the cluster. */
export function fluid(options?: FluidOptions): Plugin {
  const { nativeSidecar = false, prefetcherImage = PREFETCHER_IMAGE } = checkOptions(NAME, fluidOptions(), options);

  async function connect(context: PodContext, mode: Mode): Promise<void> {
    const pod = context.object;
    const claims = await findDatasetClaims(context);
    if (claims.length === 0) return mode === "serverful" ? preferNodesWithoutCache(pod.spec) : undefined;
    addPrefetcher(pod, claims, prefetcherImage);
    if (mode === "serverless") await injectSidecars(context, claims, nativeSidecar);
    else placeNearDatasets(context, claims);
    recordUsage(pod, claims);
  }

  return definePlugin({
    name: NAME,
    match: { kinds: ["v1/Pod"] },
    reach: [SERVERLESS, SERVERFUL].map((label) => ({ objectSelector: { matchLabels: { [label]: "true" } } })),
    reads: ["v1/PersistentVolumeClaim", "v1/PersistentVolume", "apps/v1/DaemonSet", ...fluidKinds()],
    mutate(context) {
      const mode = modeOf(context.object);
      // 500, as Fluid answers: the same Pod may pass in a moment, so clients should try again.
      return mode && denyOnRefusal(connect(context, mode), context.deny, { code: 500 });
    },
  });
}

function modeOf({ metadata: { labels }, spec }: Pod): Mode | undefined {
  // A Pod without containers is the API server's to refuse.
  if (!labels || !spec.containers) return undefined;
  if (labels["fluid.io/enable-injection"] === "false" || labels[INJECTED_LABEL] === "true") return undefined;
  if (labels[SERVERLESS] === "true") return "serverless";
  return labels[SERVERFUL] === "true" ? "serverful" : undefined;
}

function placeNearDatasets(context: PodContext, claims: readonly DatasetClaim[]): void {
  const pod = context.object;
  requireNodesWithFuse(pod.spec, claims);
  followCaches(context, claims);
  // So that a container sees the new mount after the node's FUSE client restarts.
  for (const mount of mountsOf(pod.spec.containers, volumesOf(pod, claims))) {
    mount.mountPropagation ??= "HostToContainer";
  }
}

function recordUsage({ metadata }: Pod, claims: readonly DatasetClaim[]): void {
  const annotations = (metadata.annotations ??= {});
  const listed = annotations[USAGE_ANNOTATION]?.split(",").map((name) => name.trim()) ?? [];
  const names = new Set([...listed.filter(Boolean), ...claims.map(({ dataset }) => dataset)]);
  annotations[USAGE_ANNOTATION] = [...names].sort().join(",");
}
