// Reads the editors' texts. Each goes by its pane's name where a file's would stand.
import type { AdmissionOptions } from "../../src/admission.ts";
import { identityKey } from "../../src/judge/check/identity.ts";
import { userNamed } from "../../src/judge/judgement.ts";
import type { Input, Manifest } from "../../src/judge/manifests/manifest.ts";
import { readManifests } from "../../src/judge/manifests/read.ts";
import type { KubeObject } from "../../src/kube/objects.ts";
import type { UserInfo } from "../../src/kube/request.ts";
import { messageOf } from "../../src/kube/status.ts";
import { checkShape } from "../../src/options/check.ts";
import { fields } from "../../src/options/shapes.ts";
import { admissionKeys } from "../../src/pipeline/load/options.ts";
import { parseYaml } from "../../src/yaml/yaml.ts";
import type { Case, Pane } from "../case.ts";
import type { Place } from "../protocol.ts";

export class PaneError extends Error {
  readonly place: Place;

  constructor(message: string, pane: Pane, position = { line: 1, column: 1 }) {
    super(message);
    this.place = { pane, ...position, length: 1 };
  }
}

export function inputOf(given: Case, pane: Pane): Input {
  return { name: pane, isInFolder: false, read: () => [given[pane]] };
}

/** Throws a PaneError at the first document that is no object. */
export function manifestsIn(given: Case, pane: Pane): Manifest[] {
  return [...readManifests(inputOf(given, pane))].flatMap((entry) => {
    if (entry.type === "malformed") throw new PaneError(entry.problem, pane, entry.position);
    if (entry.type === "unreadable") throw new PaneError(entry.problem, pane);
    return entry.type === "manifest" ? [entry] : [];
  });
}

/** Passes over whatever is half typed. */
export function readableIn(given: Case, pane: Pane): Manifest[] {
  return [...readManifests(inputOf(given, pane))].filter((entry) => entry.type === "manifest");
}

/** The same for a manifest and its old object. */
export function nameOf(object: KubeObject): string {
  return identityKey(object, object.metadata?.namespace || "default");
}

/** A link must not be able to set any other option, least of all `allowedHosts`. */
export function settingsOf(given: Case): AdmissionOptions {
  const { featureGates, runtimeConfig, inTree, modes, exemptions } = admissionKeys();
  try {
    const settings = parseYaml(given.settings) ?? {};
    checkShape(fields({ featureGates, runtimeConfig, inTree, modes, exemptions }), settings, "settings");
    return { ...(settings as AdmissionOptions), kubernetesVersion: given.release || undefined };
  } catch (error) {
    throw new PaneError(messageOf(error), "settings");
  }
}

export function userOf({ user, groups }: Case): UserInfo {
  const names = groups.split(",").map((group) => group.trim());
  return userNamed(user.trim() || undefined, names.filter(Boolean));
}
