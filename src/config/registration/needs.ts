import { dnsLabelFault } from "../../kube/names.ts";
import { NAME_LABEL } from "../../kube/selector.ts";
import type { Phase } from "../../pipeline/events.ts";
import type { Step } from "../../pipeline/hooks/chain.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import type { Reach, ResourceRule } from "../../pipeline/plugin.ts";
import { type ModeSetting, modeIn, strictestMode } from "../../pipeline/rollout/modes.ts";
import { rulesFor } from "../../plugins/webhooks/rules.ts";
import type { Schemas } from "../../schema/schemas.ts";
import type { Need } from "./plan.ts";
import { canHold, normalised, type Requirements } from "./requirements.ts";
import { narrowed } from "./resource-rules.ts";

/**
 * What the hooks of one phase must be sent. A mutator may add the label that a later one selects, but then the request
 * was sent for the first, and one call runs both.
 */
export function needsOf({ webhook, environment: { schemas } }: Pipeline, phase: Phase): Need[] {
  return webhook[phase].steps
    .flatMap((step) => (step.plugin.reach ?? [{}]).flatMap((reach) => needsIn(reach, step, phase, schemas)))
    .filter(({ namespaces, reachesCluster }) => reachesCluster || canHold(namespaces));
}

function needsIn(reach: Reach, { plugin, modes }: Step, phase: Phase, schemas: Schemas): Need[] {
  const { match = {} } = plugin;
  const rules = rulesFor(match, phase, schemas).flatMap(
    (rule) => reach.rules?.flatMap((other) => narrowed(rule, other) ?? []) ?? rule,
  );
  const selectors = [match.namespaceSelector, ...(reach.namespaceSelectors ?? [])];
  const namespaces = normalised({ matchExpressions: selectors.flatMap(normalised) });
  // Not both: one may match the new object and the other the old.
  const objects = normalised(reach.objectSelector ?? match.objectSelector);
  const blocks = (reach.failurePolicy ?? plugin.failurePolicy) !== "Ignore" && strictestMode(modes) === "enforce";

  return rules.flatMap((rule) => {
    const need = { namespaces, objects, rule, reachesCluster: reachesCluster(rule, schemas) };
    const tolerated: Need = { ...need, failurePolicy: "Ignore" };
    if (!blocks) return [tolerated];
    const enforced = normalised({ matchExpressions: [...namespaces, ...whereEnforced(modes)] });
    return [{ ...need, failurePolicy: "Fail", namespaces: enforced }, tolerated];
  });
}

/** A selector has no globs, so with those it takes in more namespaces than it needs to. */
function whereEnforced(modes: ModeSetting): Requirements {
  if (typeof modes === "string") return [];
  const { enforce = [], warn = [], audit = [] } = modes;
  const isName = (glob: string): boolean => !dnsLabelFault(glob);
  if (modeIn(modes, "") !== "enforce") {
    return enforce.every(isName) ? [{ key: NAME_LABEL, operator: "In", values: enforce }] : [];
  }
  const values = [...warn, ...audit].filter((name) => isName(name) && modeIn(modes, name) !== "enforce");
  return values.length > 0 ? [{ key: NAME_LABEL, operator: "NotIn", values }] : [];
}

function reachesCluster({ apiGroups, resources, scope }: ResourceRule, schemas: Schemas): boolean {
  const isSelectable = (group: string, path: string): boolean => {
    const [resource = ""] = path.split("/");
    const kinds = schemas.versionsOf(group, resource);
    return kinds.some(({ namespaced }) => namespaced || (!group && resource === "namespaces"));
  };
  return scope !== "Namespaced" && apiGroups.some((group) => resources.some((path) => !isSelectable(group, path)));
}
