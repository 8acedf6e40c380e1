import type { Admission, AdmissionOptions } from "../../../src/admission.ts";
import { profileKey } from "../../../src/config/settings.ts";
import { equal } from "../../../src/kube/json.ts";
import { areSame } from "../../../src/pipeline/load/compile-cache.ts";
import type { Project } from "../project.ts";
import { rolloutOf } from "./config-file.ts";

/** Clusters with equal settings, and the last options of theirs that loaded. */
export interface Profile {
  readonly names: string[];
  options: AdmissionOptions;
  /** It judges nothing, and takes each change first. */
  trial?: Admission;
}

export function groupByProfile(project: Project, names: readonly string[]): Map<string, Profile> {
  const groups = alike(project, names).map((own) => ({ names: own, options: {} }));
  return new Map(groups.flatMap((profile) => profile.names.map((name) => [name, profile] as const)));
}

/** Parts the clusters whose modes or exemptions have come to differ. Each part starts from what they shared. */
export function splitProfiles(project: Project, profileOf: Map<string, Profile>): void {
  for (const { names, options, trial } of new Set(profileOf.values())) {
    for (const [index, own] of alike(project, names).entries()) {
      const profile = { names: own, options, trial: index === 0 ? trial : undefined };
      for (const name of own) profileOf.set(name, profile);
    }
  }
}

/** In what a reload can change. */
export function areAlike(a: AdmissionOptions, b: AdmissionOptions): boolean {
  return areSame(a.resources ?? [], b.resources ?? []) && equal(rolloutOf(a), rolloutOf(b));
}

function alike(project: Project, names: readonly string[]): string[][] {
  const byKey = new Map<string, string[]>();
  for (const name of names) {
    const key = profileKey(project.settings(name));
    const group = byKey.get(key) ?? [];
    group.push(name);
    byKey.set(key, group);
  }
  return [...byKey.values()];
}
