import type { Container, PodSpec } from "../../../../schemas/types/core-v1.ts";
import type { FieldWalk } from "../../../kube/field-errors.ts";

/** Visits the containers of all three lists, each under its own path. */
export function eachContainer(spec: PodSpec, walk: FieldWalk, visit: (container: Container) => void): void {
  walk.each("initContainers", spec.initContainers, visit);
  walk.each("containers", spec.containers, visit);
  walk.each("ephemeralContainers", spec.ephemeralContainers, visit);
}
