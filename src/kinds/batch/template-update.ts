// A Job's template is immutable, but for what a queue may still decide while the Job is suspended.
import type { Container, PodSpec, PodTemplateSpec } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { Gates } from "../../release/gates.ts";
import { checkImmutable } from "../checks/changes.ts";
import { withoutPlacement } from "../pod/update.ts";

type Job = Kinds["batch/v1/Job"];

export function checkTemplateUpdate(template: PodTemplateSpec, old: Job, gates: Gates, errors: FieldErrors): void {
  const canMove = gates.MutableSchedulingDirectivesForSuspendedJobs ? isAtRest(old) : hasNeverStarted(old);
  const fixed = canMove ? withoutDirectives(template) : template;
  const oldFixed = canMove ? withoutDirectives(old.spec.template) : old.spec.template;
  if (gates.MutablePodResourcesForSuspendedJobs && isAtRest(old)) {
    checkImmutable("spec.template.spec", withoutResources(fixed.spec), withoutResources(oldFixed.spec), errors);
  } else checkImmutable("spec.template", fixed, oldFixed, errors);
}

function hasNeverStarted({ spec, status }: Job): boolean {
  return Boolean(spec.suspend) && !status?.startTime;
}

/** Suspended with no Pod running, whether or not it has run before. */
function isAtRest({ spec, status = {} }: Job): boolean {
  const hasStopped = status.conditions?.some(({ type, status }) => type === "Suspended" && status === "True");
  return Boolean(spec.suspend && (hasStopped || !status.startTime)) && !status.active;
}

function withoutDirectives({ metadata, spec }: PodTemplateSpec): PodTemplateSpec {
  return {
    metadata: { ...metadata, labels: undefined, annotations: undefined },
    spec: spec && { ...withoutPlacement(spec), tolerations: undefined, schedulingGates: undefined },
  };
}

function withoutResources(spec: PodSpec | undefined): object | undefined {
  const strip = (container: Container): Container => ({ ...container, resources: undefined });
  return spec && { ...spec, containers: spec.containers?.map(strip), initContainers: spec.initContainers?.map(strip) };
}
