import type { KubeObject } from "../../kube/objects.ts";

// These have the header of a manifest, but configure a program: no cluster serves them.
const TOOL_GROUPS = new Set([
  "apiserver.config.k8s.io",
  "audit.k8s.io",
  "backstage.io",
  "builtin",
  "chainsaw.kyverno.io",
  "cli.kyverno.io",
  "config.kubernetes.io",
  "controller-runtime.sigs.k8s.io",
  "eksctl.io",
  "k3d.io",
  "kind.x-k8s.io",
  "kpt.dev",
  "krew.googlecontainertools.github.com",
  "kubeadm.k8s.io",
  "kubelet.config.k8s.io",
  "kubeproxy.config.k8s.io",
  "kubescheduler.config.k8s.io",
  "kustomize.config.k8s.io",
  "kuttl.dev",
  "schema.plugin.fluxcd.io",
  "scorecard.operatorframework.io",
  "skaffold",
  "test.gatekeeper.sh",
]);

/** Whether an object is for a tool to read, such as skaffold.yaml or a kubeconfig. */
export function isToolSetting({ apiVersion, kind, metadata }: KubeObject): boolean {
  return (
    TOOL_GROUPS.has(apiVersion.split("/")[0] as string) ||
    (apiVersion === "v1" && kind === "Config") ||
    metadata?.annotations?.["config.kubernetes.io/local-config"] === "true"
  );
}
