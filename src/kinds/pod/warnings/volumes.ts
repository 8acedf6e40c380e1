import type { Volume, VolumeProjection } from "../../../../schemas/types/core-v1.ts";
import type { Gates } from "../../../release/gates.ts";
import type { Advice } from "../../advice/advice.ts";
import { warnOfClaimSize } from "../../advice/amounts.ts";
import { warnOfVolumeType } from "../../advice/deprecations.ts";

/** A path that the volume has, and those below it. */
interface Entry {
  readonly children: Map<string, Entry>;
  isFile: boolean;
}

const SOURCES_WITH_ITEMS = ["configMap", "secret", "downwardAPI"] as const;
const CERTIFICATE_PATHS = ["certificateChainPath", "keyPath", "credentialBundlePath"] as const;

export function warnOfVolume(volume: Volume, advice: Advice, gates: Gates): void {
  warnOfVolumeType(volume, advice);
  if (volume.gitRepo) advice.warn("gitRepo", "deprecated, and off from 1.33: clone in an init container");
  advice.at("ephemeral.volumeClaimTemplate.spec", volume.ephemeral?.volumeClaimTemplate?.spec, warnOfClaimSize);
  const listsFiles = volume.projected ?? (volume.configMap ?? volume.secret ?? volume.downwardAPI)?.items;
  if (!listsFiles || !gates.warnsOfOverlappingFiles) return;

  const root: Entry = { children: new Map(), isFile: false };
  warnOfItems(volume, root, advice);
  advice.each("projected.sources", volume.projected?.sources, (source) => warnOfProjection(source, root, advice));
}

function warnOfProjection(source: VolumeProjection, root: Entry, advice: Advice): void {
  if (Object.keys(source).length === 0) advice.warn("", "it is empty, so it adds no file");
  warnOfItems(source, root, advice);
  addFile("serviceAccountToken.path", source.serviceAccountToken?.path, root, advice);
  addFile("clusterTrustBundle.path", source.clusterTrustBundle?.path, root, advice);
  for (const field of CERTIFICATE_PATHS) {
    addFile(`podCertificate.${field}`, source.podCertificate?.[field], root, advice);
  }
}

function warnOfItems(source: Volume | VolumeProjection, root: Entry, advice: Advice): void {
  for (const type of SOURCES_WITH_ITEMS) {
    const items: { path: string }[] | undefined = source[type]?.items;
    if (items) advice.each(`${type}.items`, items, ({ path }) => addFile("path", path, root, advice));
  }
}

/** Warns if the path is taken, leads through a file, or is another file's folder. */
function addFile(step: string, path: string | undefined, root: Entry, advice: Advice): void {
  const names = path?.split("/") ?? [];
  while (names.at(-1) === "") names.pop();
  if (names.length === 0) return;

  let entry = root;
  let isUnderFile = false;
  for (const name of names) {
    isUnderFile ||= entry.isFile;
    const child = entry.children.get(name) ?? { children: new Map(), isFile: false };
    entry.children.set(name, child);
    entry = child;
  }
  if (isUnderFile || entry.isFile || entry.children.size > 0) {
    advice.warn(step, `${JSON.stringify(path)} overlaps another path of this volume`);
  }
  entry.isFile = true;
}
