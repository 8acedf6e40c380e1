import type { KubeObject } from "../../kube/objects.ts";
import type { ImmutableFields } from "../immutable.ts";
import {
  alignControlPlanes,
  type Defaults,
  devClusterDefaults,
  devMachineDefaults,
  dockerClusterDefaults,
  formerKubeadmDefaults,
  templateSpecOf,
} from "./defaults.ts";

/** The topology controller sets it on the dry runs by which it learns whether a template must be replaced. */
export const TOPOLOGY_DRY_RUN = "topology.cluster.x-k8s.io/dry-run";
export const TEMPLATE_SPEC = "spec.template.spec";

/** How one kind of template is treated. */
export interface Template {
  readonly kind: string;
  readonly immutable?: ImmutableFields;
  readonly defaults?: Defaults;
  readonly topologyDryRunDefaults?: Defaults;
  /** Where, under the template's spec, a list must be sorted by name. */
  readonly failureDomains?: readonly string[];
  /** An update that leaves `spec.template.metadata` alone passes even if that is invalid. */
  readonly keepsInvalidMetadata?: boolean;
}

const INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io/v1beta2";

export function upstreamTemplates(): Template[] {
  return [
    machineTemplate("DevMachineTemplate", devMachineDefaults),
    machineTemplate("DockerMachineTemplate"),
    clusterTemplate("DevClusterTemplate", devClusterDefaults, ["backend", "docker", "failureDomains"]),
    clusterTemplate("DockerClusterTemplate", dockerClusterDefaults, ["failureDomains"]),
    {
      kind: "controlplane.cluster.x-k8s.io/v1beta2/KubeadmControlPlaneTemplate",
      immutable: {
        paths: [TEMPLATE_SPEC],
        normalize: (object, oldObject) => alignControlPlanes(templateSpecOf(object), templateSpecOf(oldObject)),
      },
      keepsInvalidMetadata: true,
    },
    { kind: "bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfigTemplate", topologyDryRunDefaults: formerKubeadmDefaults },
  ];
}

function machineTemplate(kind: string, defaults?: Defaults): Template {
  const immutable = { ...frozenSpec(defaults), dryRunAnnotation: TOPOLOGY_DRY_RUN };
  return { kind: `${INFRASTRUCTURE}/${kind}`, immutable, defaults };
}

function clusterTemplate(kind: string, defaults: Defaults, failureDomains: readonly string[]): Template {
  return {
    kind: `${INFRASTRUCTURE}/${kind}`,
    immutable: frozenSpec(defaults),
    defaults,
    failureDomains,
    keepsInvalidMetadata: true,
  };
}

/** Both sides are defaulted, or a default that came later would block every update of an older object. */
function frozenSpec(defaults: Defaults | undefined): ImmutableFields {
  const normalize = (...objects: KubeObject[]): void => {
    for (const spec of objects.map(templateSpecOf)) defaults?.(spec);
  };
  return { paths: [TEMPLATE_SPEC], normalize };
}
