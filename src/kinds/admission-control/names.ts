import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import type { Advice } from "../advice/advice.ts";
import type { Write } from "../strategy.ts";

const STATIC_SUFFIX = ".static.k8s.io";

/** The name of a policy, a binding or a webhook configuration. */
export function configurationNameFault(
  name: string,
  _isPrefix: boolean,
  _object: unknown,
  { old, server }: Write<unknown>,
): string | undefined {
  const isReserved = server.gates.ManifestBasedAdmissionControlConfig && !old && name.endsWith(STATIC_SUFFIX);
  return isReserved
    ? `"${STATIC_SUFFIX}" is kept for what the API server loads from its own files`
    : dnsSubdomainFault(name);
}

export function warnOfStaticName({ metadata }: ObjectHeader, advice: Advice, { server }: Write<unknown>): void {
  if (!server.gates.warnsOfStaticNames || !metadata.name?.endsWith(STATIC_SUFFIX)) return;
  advice.warn("metadata.name", `"${STATIC_SUFFIX}" is being reserved for what the API server loads from its own files`);
}
