import { named, type Subject, type Violation, violation } from "../check.ts";

const RESTRICTED_SOURCES = [
  "configMap",
  "csi",
  "downwardAPI",
  "emptyDir",
  "ephemeral",
  "image",
  "persistentVolumeClaim",
  "projected",
  "secret",
];

export function hostPathVolumes({ spec }: Subject): Violation | undefined {
  const volumes = spec.volumes?.filter(({ hostPath }) => hostPath) ?? [];
  return violation("hostPath volumes", named("volume", volumes), "use a source other than hostPath");
}

export function restrictedVolumes({ spec }: Subject): Violation | undefined {
  const volumes = spec.volumes?.filter((volume) => !RESTRICTED_SOURCES.some((source) => source in volume)) ?? [];
  if (volumes.length === 0) return undefined;
  return violation("restricted volume types", named("volume", volumes), `use one of ${RESTRICTED_SOURCES.join(", ")}`);
}
