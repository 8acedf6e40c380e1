import type { Container, Volume, VolumeMount } from "../../../schemas/types/core-v1.ts";

export const FUSE_CONTAINER = "fluid-fuse";

export function isFuseContainer({ name }: Container): boolean {
  return name.startsWith(FUSE_CONTAINER);
}

/** Where the containers mount any of the volumes. */
export function mountsOf(containers: readonly Container[] | undefined, volumes: readonly Volume[]): VolumeMount[] {
  const names = new Set(volumes.map(({ name }) => name));
  return (containers ?? []).flatMap(({ volumeMounts }) => volumeMounts?.filter(({ name }) => names.has(name)) ?? []);
}
