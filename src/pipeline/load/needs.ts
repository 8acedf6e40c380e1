// What a pipeline needs of a cluster when it runs as a webhook. That runs no in-tree plugin, so theirs do not count.
import type { Scope } from "../../cluster/reader.ts";
import type { Step } from "../hooks/chain.ts";
import type { Pipeline } from "../pipeline.ts";

/** What the policies and plugins look up. */
export function readsOf(pipeline: Pipeline): (string | Scope)[] {
  const reads = stepsOf(pipeline).flatMap((step) => [
    ...(step.plugin.reads ?? []),
    ...(needsNamespace(step) ? ["v1/Namespace"] : []),
  ]);
  return [...new Set(reads)].sort();
}

/** For a webhook that can know no Namespace. Such a rule would never match, and so admit everything. */
export function refuseRulesOnNamespaces(pipeline: Pipeline): void {
  const blind = stepsOf(pipeline).filter(needsNamespace);
  const [first] = blind;
  if (!first) return;
  const subject = first.needsNamespace ? "" : "an exemption of ";
  const others = blind.length > 1 ? ` (as do ${blind.length - 1} more)` : "";
  throw new Error(
    `${subject}${first.actor.type} "${first.actor.name}" depends on the request's Namespace${others}, which this webhook cannot know: ` +
      "add a `reader` to postern.yaml or a `cluster` to createAdmission, list the Namespaces among the resources, " +
      "or select on the label kubernetes.io/metadata.name alone",
  );
}

function stepsOf({ webhook }: Pipeline): Step[] {
  return [...new Set([...webhook.mutate.steps, ...webhook.validate.steps])];
}

function needsNamespace(step: Step): boolean {
  return step.needsNamespace || step.exemptions.some((exemption) => exemption.needsNamespace);
}
