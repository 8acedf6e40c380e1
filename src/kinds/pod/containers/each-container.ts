import type { Container, PodSpec } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";

/** Visits the containers of all three lists, each under its own path. */
export function eachContainer(spec: PodSpec, errors: FieldErrors, check: (container: Container) => void): void {
  errors.each("initContainers", spec.initContainers, check);
  errors.each("containers", spec.containers, check);
  errors.each("ephemeralContainers", spec.ephemeralContainers, check);
}
