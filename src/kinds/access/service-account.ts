import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { defineKind } from "../define-kind.ts";

export const serviceAccount = defineKind<Kinds["v1/ServiceAccount"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

  // Of a reference to a Secret, the server keeps only the name.
  prepare(account) {
    if (account.secrets) account.secrets = account.secrets.map(({ name }) => (name ? { name } : {}));
  },
});
