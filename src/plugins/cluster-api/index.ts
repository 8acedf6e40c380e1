import * as v from "valibot";
import { checkAnnotations, checkLabels } from "../../kinds/checks/labels.ts";
import { FieldErrors, printPath } from "../../kube/field-errors.ts";
import { equal, isObject } from "../../kube/json.ts";
import type { Labels } from "../../kube/selector.ts";
import { kindName } from "../../options/kube-shapes.ts";
import { fields, nonEmptyList } from "../../options/shapes.ts";
import { definePlugin, type Plugin, type ValidateContext } from "../../pipeline/plugin.ts";
import { childOf, fieldPath, valueAt } from "../field-path.ts";
import { isMarkedDryRun, refuseChanges } from "../immutable.ts";
import { checkOptions, entryFor } from "../options.ts";
import { templateSpecOf } from "./defaults.ts";
import { TEMPLATE_SPEC, type Template, TOPOLOGY_DRY_RUN, upstreamTemplates } from "./templates.ts";

export interface ClusterApiOptions {
  /** Other providers' machine templates, which get the same exemption for a topology dry run. */
  readonly machineTemplates?: readonly {
    /** As `apiVersion/Kind`; the version may be `*`. */
    readonly kind: string;
    /** What cannot change: `spec.template.spec` unless given. */
    readonly paths?: readonly string[];
    /** Paths under those that may change all the same. */
    readonly except?: readonly string[];
  }[];
}

const NAME = "cluster-api";

function clusterApiOptions(): v.GenericSchema<unknown, ClusterApiOptions> {
  const template = fields({
    kind: kindName(),
    paths: v.optional(nonEmptyList(fieldPath())),
    except: v.optional(v.array(fieldPath())),
  });
  return fields({ machineTemplates: v.optional(v.array(template)) });
}

/** Defaults Cluster API's templates and keeps them immutable, except in the topology controller's dry runs. */
export function clusterApi(options?: ClusterApiOptions): Plugin {
  const { machineTemplates = [] } = checkOptions(NAME, clusterApiOptions(), options);
  const added = machineTemplates.map(({ kind, paths = [TEMPLATE_SPEC], except }): Template => {
    return { kind, immutable: { paths, except, dryRunAnnotation: TOPOLOGY_DRY_RUN } };
  });
  const templates = [...added, ...upstreamTemplates()].map((template) => ({
    ...template,
    checkUnchanged: template.immutable && refuseChanges(template.immutable),
  }));

  return definePlugin({
    name: NAME,
    match: { kinds: templates.map(({ kind }) => kind) },
    mutate(context) {
      const template = entryFor(templates, context.request.kind);
      template?.defaults?.(templateSpecOf(context.object));
      if (isMarkedDryRun(context, TOPOLOGY_DRY_RUN)) template?.topologyDryRunDefaults?.(templateSpecOf(context.object));
    },
    validate(context) {
      const template = entryFor(templates, context.request.kind);
      if (!template) return;
      template.checkUnchanged?.(context);
      checkTemplateMetadata(context, template);
      if (template.failureDomains && !context.oldObject) checkSorted(context, template.failureDomains);
    },
  });
}

function checkTemplateMetadata({ object, oldObject, deny }: ValidateContext, { keepsInvalidMetadata }: Template): void {
  const place = ["spec", "template", "metadata"];
  const metadata = valueAt(object, place);
  if (keepsInvalidMetadata && equal(metadata, valueAt(oldObject, place))) return;
  const errors = new FieldErrors();
  for (const [key, check] of [
    ["labels", checkLabels],
    ["annotations", checkAnnotations],
  ] as const) {
    const field = printPath([...place, key]);
    const map = childOf(metadata, key) ?? {};
    if (isObject(map) && Object.values(map).every((value) => typeof value === "string")) {
      errors.at(field, map as Labels, check);
    } else errors.typeInvalid(field, map, "expected a map of strings");
  }
  for (const { message, ...cause } of errors.causes) deny(message, { code: 422, ...cause });
}

function checkSorted({ object, deny }: ValidateContext, steps: readonly string[]): void {
  const place = ["spec", "template", "spec", ...steps];
  const domains = valueAt(object, place);
  if (!Array.isArray(domains)) return;
  const names = domains.map((domain) => String(childOf(domain, "name") ?? ""));
  if (!equal(names, names.toSorted())) deny("must be sorted by name", { code: 422, field: printPath(place) });
}
