// kubernetes-types stops at 1.30. These are the fields that its types have gained up to 1.34.
import type {} from "kubernetes-types/apps/v1.js";
import type {} from "kubernetes-types/autoscaling/v2.js";
import type {} from "kubernetes-types/core/v1.js";
import type {} from "kubernetes-types/storage/v1.js";

declare module "kubernetes-types/core/v1.js" {
  interface ContainerRestartRule {
    action: string;
    exitCodes?: { operator: string; values?: number[] };
  }
  interface Container {
    restartPolicyRules?: ContainerRestartRule[];
  }
  interface EphemeralContainer {
    restartPolicyRules?: ContainerRestartRule[];
  }
  interface ContainerStatus {
    allocatedResourcesStatus?: { name: string; resources?: { resourceID: string; health?: string }[] }[];
    stopSignal?: string;
    user?: { linux?: { uid: number; gid: number; supplementalGroups?: number[] } };
  }
  interface EnvVarSource {
    fileKeyRef?: { volumeName: string; path: string; key: string; optional?: boolean };
  }
  interface Lifecycle {
    stopSignal?: string;
  }
  interface NodeRuntimeHandlerFeatures {
    userNamespaces?: boolean;
  }
  interface NodeStatus {
    features?: { supplementalGroupsPolicy?: boolean };
  }
  interface NodeSystemInfo {
    swap?: { capacity?: number };
  }
  interface PodCondition {
    observedGeneration?: number;
  }
  interface PodResourceClaim {
    resourceClaimName?: string;
    resourceClaimTemplateName?: string;
  }
  interface PodSecurityContext {
    seLinuxChangePolicy?: string;
    supplementalGroupsPolicy?: string;
  }
  interface PodSpec {
    hostnameOverride?: string;
    resources?: ResourceRequirements;
  }
  interface PodStatus {
    extendedResourceClaimStatus?: {
      resourceClaimName: string;
      requestMappings: { containerName: string; requestName: string; resourceName: string }[];
    };
    observedGeneration?: number;
  }
  interface ResourceClaim {
    request?: string;
  }
  interface Volume {
    image?: { reference?: string; pullPolicy?: string };
  }
  interface VolumeProjection {
    podCertificate?: {
      signerName: string;
      keyType: string;
      certificateChainPath?: string;
      credentialBundlePath?: string;
      keyPath?: string;
      maxExpirationSeconds?: number;
    };
  }
}

declare module "kubernetes-types/apps/v1.js" {
  interface DeploymentStatus {
    terminatingReplicas?: number;
  }
  interface ReplicaSetStatus {
    terminatingReplicas?: number;
  }
}

declare module "kubernetes-types/autoscaling/v2.js" {
  interface HPAScalingRules {
    tolerance?: string;
  }
}

declare module "kubernetes-types/storage/v1.js" {
  interface CSIDriverSpec {
    nodeAllocatableUpdatePeriodSeconds?: number;
  }
  interface VolumeError {
    errorCode?: number;
  }
}
