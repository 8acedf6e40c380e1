import { isObject, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { valueAt } from "../field-path.ts";

/** Fills the gaps in a template's `spec.template.spec`. */
export type Defaults = (spec: JsonObject) => void;

/** The map at `keys`, created if absent. A value of another type is left for the schema to refuse. */
function mapAt(parent: JsonObject, ...keys: string[]): JsonObject {
  return keys.reduce((map, key) => {
    const child = (map[key] ??= {});
    return isObject(child) ? child : {};
  }, parent);
}

export function templateSpecOf(template: KubeObject): JsonObject {
  return mapAt(template as unknown as JsonObject, "spec", "template", "spec");
}

export function devMachineDefaults(spec: JsonObject): void {
  const backend = mapAt(spec, "backend");
  if (!backend.inMemory) backend.docker ??= {};
}

export function devClusterDefaults(spec: JsonObject): void {
  devMachineDefaults(spec);
  const { docker } = mapAt(spec, "backend");
  if (isObject(docker)) dockerClusterDefaults(spec, docker);
}

export function dockerClusterDefaults(spec: JsonObject, { failureDomains }: JsonObject = spec): void {
  mapAt(spec, "controlPlaneEndpoint").port ||= 6443;
  if (!Array.isArray(failureDomains)) return;
  for (const domain of failureDomains) if (isObject(domain)) domain.controlPlane ??= false;
}

/** What older releases wrote into every kubeadm configuration. */
export function formerKubeadmDefaults(config: JsonObject): void {
  config.format ||= "cloud-config";
  for (const phase of ["initConfiguration", "joinConfiguration"]) {
    mapAt(config, phase, "nodeRegistration").imagePullPolicy ||= "IfNotPresent";
  }
  const exec = valueAt(config, ["joinConfiguration", "discovery", "file", "kubeConfig", "user", "exec"]);
  if (isObject(exec) && Object.values(exec).some(Boolean)) exec.apiVersion ||= "client.authentication.k8s.io/v1";
}

/** Lets a control plane template drop what older releases wrote into it. */
export function alignControlPlanes(spec: JsonObject, oldSpec: JsonObject): void {
  formerKubeadmDefaults(mapAt(spec, "kubeadmConfigSpec"));
  formerKubeadmDefaults(mapAt(oldSpec, "kubeadmConfigSpec"));
  const strategy = mapAt(spec, "rollout", "strategy");
  const former = mapAt(oldSpec, "rollout", "strategy");
  const wasDefault = former.type === "RollingUpdate" && valueAt(former, ["rollingUpdate", "maxSurge"]) === 1;
  if (wasDefault && !Object.values(strategy).some(Boolean)) mapAt(oldSpec, "rollout").strategy = strategy;
}
