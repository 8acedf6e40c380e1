import { getKey } from "../kube/json.ts";
import { parseKindName } from "../kube/objects.ts";
import { suggest } from "../kube/suggest.ts";
import type { SchemaPack } from "../schema/pack.ts";
import type { KindSchema } from "../schema/schemas.ts";

/** As the server's `--runtime-config`: `api/all`, `api/ga`, `api/beta`, `api/alpha`, `GROUP/VERSION[/RESOURCE]`. */
export type RuntimeConfig = { readonly [api: string]: boolean };

const STAGES = /^api\/(?:all|ga|beta|alpha)$/;
const API = /^([a-z0-9.-]*)\/v\d+(?:(?:alpha|beta)\d+)?(?:\/[a-z0-9]+)?$/;

/** Gives the function that tells whether a server with this configuration serves a kind. It throws on a bad key. */
export function servedBy(pack: SchemaPack, config: RuntimeConfig = {}): (kind: KindSchema) => boolean {
  // The core group has no name, so the server takes several spellings of it.
  const entries = Object.entries(config).map(
    ([key, isOn]) => [key.replace(/^(?:api\/)?v1(?=\/|$)/, "/v1"), isOn] as const,
  );
  for (const [key] of entries) checkKey(key, pack);
  const settings = Object.fromEntries(entries);

  return ({ group, version, kind, resource, custom, isSubResource, servedByDefault }) => {
    if (custom || isSubResource) return true;
    // Postern runs these itself, whether or not the cluster could.
    if (group === "admissionregistration.k8s.io" && kind.includes("AdmissionPolicy")) return true;
    if (entries.length === 0) return servedByDefault;
    const stage = /alpha|beta/.exec(version)?.[0] ?? "ga";
    const narrowestFirst = [`${group}/${version}/${resource}`, `${group}/${version}`, `api/${stage}`, "api/all"];
    return narrowestFirst.map((key) => getKey(settings, key)).find((isOn) => isOn !== undefined) ?? servedByDefault;
  };
}

function checkKey(key: string, { kinds }: SchemaPack): void {
  if (STAGES.test(key)) return;
  const group = API.exec(key)?.[1];
  if (group === undefined) {
    throw new Error(
      `runtimeConfig: ${JSON.stringify(key)} is not GROUP/VERSION, GROUP/VERSION/RESOURCE, api/all, api/ga, api/beta or api/alpha`,
    );
  }
  const groups = new Set(kinds.map(({ apiVersion }) => parseKindName(`${apiVersion}/`).group));
  if (groups.has(group)) return;
  const similar = suggest(group, [...groups]);
  // One list of settings may serve several releases, and this one may not have the group yet.
  if (group.endsWith(".k8s.io") && !similar) return;
  throw new Error(`runtimeConfig: there is no built-in group "${group}"${similar ? `: did you mean ${similar}?` : ""}`);
}
