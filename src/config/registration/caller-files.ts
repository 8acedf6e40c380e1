// The files on an API server's host that make it prove who it is when it calls a webhook.

import type { ClusterConfig } from "../schema.ts";
import { hostOf, type Registration } from "./configurations.ts";

const FOLDER = "/etc/kubernetes/postern";

/** For kube-apiserver's `--admission-control-config-file`. */
export function admissionConfiguration(): object {
  const apiVersion = "apiserver.config.k8s.io/v1";
  const configuration = { apiVersion, kind: "WebhookAdmissionConfiguration", kubeConfigFile: `${FOLDER}/kubeconfig` };
  const plugins = ["MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"].map((name) => ({ name, configuration }));
  return { apiVersion, kind: "AdmissionConfiguration", plugins };
}

/** Its user is named for Postern's address alone, so that no other webhook is sent the credential. */
export function callerKubeconfig(registration: Registration, callers: ClusterConfig["callers"]): object {
  const { service, url } = registration;
  const port = service ? (service.port ?? 443) : new URL(url as string).port || 443;
  const user =
    callers?.clientNames?.length && !callers.tokens?.length
      ? { "client-certificate": `${FOLDER}/tls.crt`, "client-key": `${FOLDER}/tls.key` }
      : { tokenFile: `${FOLDER}/token` };
  return { apiVersion: "v1", kind: "Config", users: [{ name: `${hostOf(registration)}:${port}`, user }] };
}
