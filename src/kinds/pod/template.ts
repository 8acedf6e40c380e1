import type { PodTemplateSpec } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkAnnotations, checkLabels } from "../checks/labels.ts";
import { defineKind } from "../define-kind.ts";
import type { Server } from "../strategy.ts";
import { checkPodAnnotations } from "./annotations.ts";
import { defaultTemplate } from "./defaults.ts";
import { dropDisabledFields } from "./disabled-fields.ts";
import { checkProfilesAgree } from "./security/profiles.ts";
import { checkPodSpec } from "./spec.ts";
import { hasNewSpec, warnOfTemplate } from "./warnings/pods.ts";

export const podTemplate = defineKind<Kinds["v1/PodTemplate"]>({
  name: dnsSubdomainFault,
  generation: ({ template }) => template,
  defaults: ({ template }, server) => defaultTemplate(template, server),
  prepare: ({ template }, { old, server }) => dropDisabledFields(template.spec, old?.template.spec, server),
  check: ({ template }, errors, { old, server }) => checkTemplate(template, old?.template, errors, server),

  warnings(object, advice, write) {
    if (hasNewSpec(object, write)) warnOfTemplate("template", object.template, advice, write.server.gates);
  },
});

/** Checks the field `template` of the current one. */
export function checkTemplate(
  template: PodTemplateSpec,
  old: PodTemplateSpec | undefined,
  errors: FieldErrors,
  server: Server,
): void {
  checkTemplateMetadata(template, old, errors, server);
  errors.at("template.spec", template.spec, (spec) => {
    checkPodSpec(spec, old?.spec, undefined, errors, server);
    const annotations = template.metadata?.annotations;
    if (annotations) checkProfilesAgree(spec, annotations, errors);
    if (spec.ephemeralContainers) errors.forbidden("ephemeralContainers", "they can only be added to a running Pod");
  });
}

// The server leaves `metadata` out of these paths.
export function checkTemplateMetadata(
  template: PodTemplateSpec,
  old: PodTemplateSpec | undefined,
  errors: FieldErrors,
  { gates }: Server,
): void {
  errors.at("template.labels", template.metadata?.labels, checkLabels);
  errors.at("template.annotations", template.metadata?.annotations, (annotations) => {
    checkAnnotations(annotations, errors);
    checkPodAnnotations(template, old, gates, errors);
  });
}
