import type { KubeObject } from "../../kube/objects.ts";
import { type Notice, noticeAbout, ResourceError } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import { remember, revisionOf } from "../../pipeline/load/compile-cache.ts";
import type { Plugin, PluginEnvironment } from "../../pipeline/plugin.ts";
import { checkVersion, inOrderOfNames } from "../policy/parts/loading.ts";
import { readSpec } from "../policy/parts/spec.ts";
import { Constraint } from "./constraint.ts";
import { CONFIG } from "./spec.ts";
import { Template } from "./template.ts";

const VERSIONS = ["v1", "v1beta1", "v1alpha1"];

/** One plugin for each constraint. Throws if any template or constraint cannot be used. */
export function gatekeeperPlugins(
  resources: readonly KubeObject[],
  { schemas }: PluginEnvironment,
  notices: Notice[],
): Plugin[] {
  const inGroup = (group: string): KubeObject[] =>
    resources.filter(({ apiVersion }) => apiVersion.startsWith(`${group}.`));
  const constraints = inGroup("constraints");
  const templates = inOrderOfNames(inGroup("templates"), "ConstraintTemplate").map((resource) => {
    checkVersion(resource, VERSIONS);
    return { resource, template: remember(revisionOf(resource), "template", [], () => new Template(resource)) };
  });
  refuseOrphans(
    constraints,
    templates.map(({ template }) => template.kind),
  );
  const excluded = inOrderOfNames(inGroup("config"), "Config").flatMap(excludedBy);

  return templates.flatMap(({ resource: written, template }) => {
    const own = inOrderOfNames(constraints, template.kind);
    if (own.length === 0)
      notices.push(noticeAbout(written, "", `there is no ${template.kind}, so this template does nothing`));
    if (template.idleField) {
      notices.push(
        noticeAbout(written, template.idleField, "Gatekeeper reads only matchCondition, so these do nothing"),
      );
    }
    return own.flatMap((resource) => {
      const plugin = remember(revisionOf(resource), "constraint", [template, schemas, ...excluded], () => {
        checkVersion(resource, VERSIONS);
        const constraint = new Constraint(resource, template, excluded);
        return constraint.isIdle ? undefined : constraint.toPlugin(schemas);
      });
      if (!plugin)
        notices.push(noticeAbout(resource, "spec.match.source", "Postern expands no object, so this does nothing"));
      return plugin ?? [];
    });
  });
}

/** No cluster would take such a constraint. */
function refuseOrphans(constraints: readonly KubeObject[], kinds: readonly string[]): void {
  const orphan = constraints.find(({ kind }) => !kinds.includes(kind));
  if (!orphan) return;
  const hint = didYouMean(suggest(orphan.kind, kinds)) || ": load its template too, which must have CEL";
  throw new ResourceError(orphan, "kind", `no ConstraintTemplate defines ${orphan.kind}${hint}`);
}

function excludedBy(config: KubeObject): string[] {
  return readSpec(CONFIG, config)
    .match.filter(({ processes }) => processes.includes("*") || processes.includes("webhook"))
    .flatMap(({ excludedNamespaces }) => excludedNamespaces);
}
