import type { PodSpec } from "../../../schemas/types/core-v1.ts";
import type { DeepReadonly } from "../../kube/json.ts";

/** Where a Pod names an image. */
export interface Place {
  readonly list: (typeof CONTAINER_LISTS)[number] | "volumes";
  /** Of the container or the volume. */
  readonly name: string;
  /** From the Pod's spec. */
  readonly field: string;
  readonly image: string;
  /** For a spec that may be changed. */
  pin(digest: string): void;
}

export const MOST_IMAGES = 100;

const CONTAINER_LISTS = ["containers", "initContainers", "ephemeralContainers"] as const;

export function placesIn(given: DeepReadonly<PodSpec> | undefined): Place[] {
  const spec = given as PodSpec | undefined;
  const places: Place[] = [];
  for (const list of CONTAINER_LISTS) {
    for (const [index, container] of (spec?.[list] ?? []).entries()) {
      const { name, image } = container;
      if (!image) continue;
      const pin = (digest: string): void => void (container.image = `${image}@${digest}`);
      places.push({ list, name, field: `${list}[${index}].image`, image, pin });
    }
  }
  for (const [index, { name, image: source }] of (spec?.volumes ?? []).entries()) {
    const image = source?.reference;
    if (!image) continue;
    const pin = (digest: string): void => void (source.reference = `${image}@${digest}`);
    places.push({ list: "volumes", name, field: `volumes[${index}].image.reference`, image, pin });
  }
  return places;
}

/** Those that an update adds or changes. An image that is running already is not judged again. */
export function newPlaces(spec: DeepReadonly<PodSpec> | undefined, old: DeepReadonly<PodSpec> | undefined): Place[] {
  if (!old) return placesIn(spec);
  const keyOf = ({ list, name, image }: Place): string => `${list} ${name} ${image}`;
  const known = new Set(placesIn(old).map(keyOf));
  return placesIn(spec).filter((place) => !known.has(keyOf(place)));
}
