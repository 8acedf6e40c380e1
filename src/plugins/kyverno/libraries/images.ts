import { forEach, type Library } from "../../../cel/libraries/library.ts";
import { reading } from "../../../cel/libraries/standard/conversions.ts";
import { awaited } from "../../../cel/replay.ts";
import { toil } from "../../../cel/values/meter.ts";
import { Opaque } from "../../../cel/values/opaque.ts";
import type { Value } from "../../../cel/values/value.ts";
import { equal, type JsonObject } from "../../../kube/json.ts";
import { refusalToCall } from "../../outside/fetch.ts";
import { type ImageReference, parseImageReference } from "../../outside/image-reference.ts";
import { Repository } from "../../outside/registry.ts";
import { type Host, inBothCases, waiting } from "./host.ts";

type Image = Opaque<ImageReference>;

interface Descriptor {
  readonly digest?: string;
  readonly platform?: { readonly os?: string; readonly architecture?: string };
}

const PARSING_WORK = 200;

export function imageLibrary(): Library {
  const parse = (text: string): Image | undefined => {
    toil(PARSING_WORK);
    const reference = parseImageReference(text);
    return reference && new Opaque("Image", reference, equal);
  };
  const image = reading("the name of an image", parse);
  return {
    "image(string): Image": image,
    "parseImageReference(string): Image": image,
    "isImage(string): bool": (text: string) => parse(text) !== undefined,
    "(Image).containsDigest(): bool": ({ content }: Image) => content.digest !== "",
    "(Image).identifier(): string": ({ content }: Image) => content.digest || content.tag,
    ...forEach(["registry", "repository", "tag", "digest"] as const, (part) => ({
      [`(Image).${part}(): string`]: ({ content }: Image) => content[part],
    })),
  };
}

export function imageDataLibrary(): Library {
  return inBothCases({ "image.GetMetadata(string): dyn": waiting(imageData) });
}

export function imageData(host: Host, image: string): Value {
  return awaited(`image ${image}`, () => metadataOf(host, image)) as Value;
}

async function metadataOf({ context: { standIns, allowedHosts, signal } }: Host, image: string): Promise<JsonObject> {
  if (standIns) {
    const given = standIns.images?.find((each) => each.image === image);
    if (!given) throw new Error(`no metadata is given for the image ${image}`);
    return given;
  }
  const reference = parseImageReference(image);
  if (!reference) throw new Error(`${image} is not the name of an image`);
  const { registry, repository, tag } = reference;
  const identifier = reference.digest || tag;
  const remote = new Repository(reference, { guard: (url) => refusalToCall(allowedHosts, url), signal });

  const top = await remote.manifest(identifier);
  const platforms = top.json.manifests as Descriptor[] | undefined;
  const manifest = platforms ? await remote.manifest(digestForLinux(platforms)) : top;
  const config = await remote.jsonBlob((manifest.json.config as Descriptor | undefined)?.digest ?? "");
  return {
    image,
    resolvedImage: `${registry}/${repository}${tag && `:${tag}`}@${top.digest}`,
    registry,
    repository,
    identifier,
    ...(tag && { tag }),
    digest: top.digest,
    ...(platforms && { imageIndex: top.json }),
    manifest: manifest.json,
    config: config.json,
  };
}

/** Of an image for several platforms, Kyverno describes this one. */
function digestForLinux(platforms: readonly Descriptor[]): string {
  const found = platforms.find(
    ({ platform }) => !platform || (platform.os === "linux" && platform.architecture === "amd64"),
  );
  if (!found?.digest) throw new Error("the image has no variant for linux/amd64");
  return found.digest;
}
