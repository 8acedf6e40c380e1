import { type Checked, Checker, type CheckSettings } from "../../src/judge/check/checker.ts";
import { World } from "../../src/judge/check/world/world.ts";
import type { Judgement } from "../../src/judge/judgement.ts";
import { locate, placeOf } from "../../src/judge/manifests/locate.ts";
import type { Manifest } from "../../src/judge/manifests/manifest.ts";
import { filePart, type Part, type Unit } from "../../src/judge/repository/unit.ts";
import { describe } from "../../src/judge/results/describe.ts";
import { type Notice, ResourceError } from "../../src/kube/resource-error.ts";
import { messageOf } from "../../src/kube/status.ts";
import type { Case } from "../case.ts";
import type { Remark, Report } from "../protocol.ts";
import { inputOf, manifestsIn, nameOf, PaneError, readableIn, settingsOf, userOf } from "./panes.ts";
import { placeIn, reportOf } from "./report.ts";

const DETAIL = { changes: true, steps: true };

/** Gives the verdict of `postern check`, with the policies as the project's resources. */
export async function judge(given: Case): Promise<Report> {
  const sources = new Map<object | undefined, Manifest>();
  const remarks: Remark[] = [];
  const note = (severity: Remark["severity"], { message, resource, field }: Notice): void => {
    const source = sources.get(resource);
    remarks.push({ severity, message, place: source && placeIn(locate(source, field)) });
  };

  try {
    const policies = manifestsIn(given, "policies");
    for (const manifest of policies) sources.set(manifest.object, manifest);
    const settings: CheckSettings = {
      options: { ...settingsOf(given), resources: policies.map(({ object }) => object) },
      namespace: "default",
      userInfo: userOf(given),
      detail: DETAIL,
      shelf: (text) => () => text,
      notify: (notice) => note("warning", notice),
      placeOfResource(resource, field) {
        const source = sources.get(resource);
        return source && placeOf(source, field);
      },
    };
    const checked = given.operation === "DELETE" ? deletions(given, settings) : writes(given, settings, remarks);
    const all: Checked[] = [];
    for await (const each of checked) all.push(each);
    return reportOf(all, remarks);
  } catch (error) {
    if (error instanceof ResourceError) note("error", error);
    else {
      const place = error instanceof PaneError ? error.place : undefined;
      remarks.push({ severity: "error", message: messageOf(error), place });
    }
    return { verdict: "failed", summary: "Something could not be loaded", remarks, objects: [] };
  }
}

async function* writes(given: Case, settings: CheckSettings, remarks: Remark[]): AsyncGenerator<Checked> {
  const old = given.operation === "UPDATE" ? [unitOf({ entries: () => oldVersions(given, remarks) })] : [];
  const checker = await Checker.of([unitOf(filePart(inputOf(given, "manifests")))], { ...settings, old });
  yield* checker.check();
}

/** The last version of an object counts, so one without an old object is updated to what it already is. */
function oldVersions(given: Case, remarks: Remark[]): Manifest[] {
  const current = readableIn(given, "manifests");
  const old = manifestsIn(given, "old");
  const names = new Set(current.map(({ object }) => nameOf(object)));
  for (const stray of old.filter(({ object }) => !names.has(nameOf(object)))) {
    const message = "no manifest has this old object's kind, namespace and name";
    remarks.push({ severity: "warning", message, place: placeIn(locate(stray, "metadata.name")) });
  }
  return [...current, ...old];
}

/** `postern check` deletes nothing, so these go straight to the pipeline. */
async function* deletions(given: Case, settings: CheckSettings): AsyncGenerator<Checked> {
  const { userInfo } = settings;
  const manifests = manifestsIn(given, "manifests");
  const unit = unitOf({ entries: () => manifests });
  const world = await World.of([unit], settings);
  const { admission, reader } = (await world.enter(unit))();
  for (const manifest of manifests) {
    const { object } = manifest;
    const namespace = world.namespaceOf(object, unit);
    const request = { operation: "DELETE", oldObject: object, namespace, userInfo } as const;
    const { allowed, findings = [], trace = [] } = await admission.admit(request, { trace: true, reader });
    const verdict = allowed ? "admitted" : "denied";
    const judgement: Judgement = { object, namespace, userInfo, verdict, findings, trace };
    yield { result: describe({ judgement, manifest }, world.rules, { steps: true }) };
  }
}

function unitOf(part: Part): Unit {
  return { path: ".", key: "", parts: [part] };
}
