import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { warnOfAnnotation } from "../advice/deprecations.ts";
import { defineKind } from "../define-kind.ts";

const MOUNTABLE_SECRETS = "kubernetes.io/enforce-mountable-secrets";

export const serviceAccount = defineKind<Kinds["v1/ServiceAccount"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

  // Of a reference to a Secret, the server keeps only the name.
  prepare(account) {
    if (account.secrets) account.secrets = account.secrets.map(({ name }) => (name ? { name } : {}));
  },

  warnings({ metadata }, advice, { old, server }) {
    if (!server.gates.deprecatesMountableSecrets || old?.metadata.annotations?.[MOUNTABLE_SECRETS] !== undefined) {
      return;
    }
    warnOfAnnotation(metadata, MOUNTABLE_SECRETS, "keep Secrets apart by namespace", advice);
  },
});
