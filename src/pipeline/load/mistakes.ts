// Slips in what a user loads. Each would otherwise leave a rule that never runs, or runs where it should not.
import { matchesGlob } from "../../kube/glob.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../kube/objects.ts";
import { type Notice, ResourceError } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import type { Schemas } from "../../schema/schemas.ts";
import type { Engine } from "../engine.ts";
import type { Step } from "../hooks/chain.ts";
import { destinationOf } from "../match/subresources.ts";
import type { Plugin, PluginEnvironment } from "../plugin.ts";
import type { LoadedRollout } from "./steps.ts";

/** For a resource that no engine took. Taken for data, a policy would never run, and a reload would lift it. */
export function refuseMisspeltPolicy(resource: KubeObject, engines: readonly Engine[], schemas: Schemas): void {
  if (schemas.find(resource.apiVersion, resource.kind)) return;
  const { group: given, version, kind } = parseKindName(kindNameOf(resource));
  // An apiVersion without its version reads as a version alone.
  const group = given || (version.includes(".") ? version : "");
  const isKubernetes = group.endsWith(".k8s.io") || !group.includes(".");
  const policyKinds = engines.flatMap(({ kinds }) => kinds).map((name) => name.split("/") as [string, string]);
  for (const [policyGroup, policyKind] of policyKinds) {
    const isNear =
      group === policyGroup || suggest(group, [policyGroup]) || (isKubernetes && policyGroup.endsWith(".k8s.io"));
    const isSameProject = domainOf(group) === domainOf(policyGroup);
    if (kind === policyKind ? isNear || isSameProject : isNear && policyKind === "*") {
      const advice = group === policyGroup ? ", with a version" : "";
      throw new ResourceError(resource, "apiVersion", `expected the group ${policyGroup}${advice}`);
    }
  }
  const siblings = policyKinds.filter(
    ([policyGroup]) => policyGroup === group || (isKubernetes && policyGroup.endsWith(".k8s.io")),
  );
  const meant = suggest(
    kind,
    siblings.map(([, policyKind]) => policyKind),
  );
  if (meant) throw new ResourceError(resource, "kind", `there is no such kind${didYouMean(meant)}`);
}

function domainOf(group: string): string {
  return group.split(".").slice(-2).join(".");
}

/** What is probably a slip, but may be meant for another cluster or a later update. */
export function likelySlips(
  steps: readonly Step[],
  plugins: readonly Plugin[],
  rollout: LoadedRollout,
  { schemas, now }: PluginEnvironment,
): Notice[] {
  const problems = [
    ...strayNames(steps, rollout),
    ...rollout.exemptions.flatMap((exemption) => exemption.expiryNotice(now()) ?? []),
    ...sharedNames(plugins),
    ...plugins.flatMap(({ name, match }) => unservedKinds(`plugin "${name}"`, match?.kinds, schemas)),
    ...rollout.exemptions.flatMap(({ given: { reason, kinds } }) =>
      unservedKinds(`the exemption ${JSON.stringify(reason)}`, kinds, schemas),
    ),
  ];
  return problems.map((message) => ({ message }));
}

function strayNames(steps: readonly Step[], { modes, exemptions }: LoadedRollout): string[] {
  const known = steps.map(({ actor }) => actor.name);
  const globs = exemptions.flatMap(({ given }) => given.plugins ?? []);
  const stray = [
    ...Object.keys(modes).filter((name) => !known.includes(name)),
    ...globs.filter((glob) => !known.some((name) => matchesGlob(glob, name))),
  ];
  return [...new Set(stray)].map((name) => {
    const hint = didYouMean(suggest(name, known));
    return `a mode or exemption names "${name}", but no such policy or plugin is loaded${hint}`;
  });
}

function sharedNames(plugins: readonly Plugin[]): string[] {
  const names = plugins.map(({ name }) => name);
  const repeated = new Set(names.filter((name, index) => names.indexOf(name) < index));
  return [...repeated].map((name) => `several plugins are named "${name}": modes and metrics cannot tell them apart`);
}

/** Only in Kubernetes' own groups: a webhook needs no CRD for the kinds that it matches. */
function unservedKinds(subject: string, matched: readonly string[] | undefined, schemas: Schemas): string[] {
  return (matched ?? []).flatMap((text) => {
    const named = parseKindName(text);
    if (named.group.includes(".") || destinationOf(named)) return [];
    const known = schemas.all();
    if (known.some(({ group, kind }) => group === named.group && kind === named.kind)) return [];
    const kinds = known.map(({ kind }) => kind);
    const meant = kinds.includes(named.kind) ? named.kind : suggest(named.kind, kinds);
    const found = known.find(({ kind }) => kind === meant);
    const hint = didYouMean(found && `${found.apiVersion}/${found.kind}`);
    return `${subject} matches ${text}, but Kubernetes has no such kind${hint}`;
  });
}
