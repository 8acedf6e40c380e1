import type { NodeSelector, Toleration } from "../../../schemas/types/core-v1.ts";

export interface DeviceSelector {
  cel?: { expression: string };
}

export interface DeviceConfig {
  opaque?: { driver: string; parameters?: unknown };
}

export interface Demand {
  deviceClassName: string;
  selectors?: DeviceSelector[];
  allocationMode?: string;
  count?: number;
  tolerations?: Toleration[];
}

export interface Request {
  name: string;
  exactly?: Demand;
  firstAvailable?: (Demand & { name: string })[];
}

export type Constraint = { requests?: string[]; matchAttribute?: string; distinctAttribute?: string };
export type ScopedConfig = DeviceConfig & { requests?: string[] };

export interface Devices {
  requests?: Request[];
  constraints?: Constraint[];
  config?: ScopedConfig[];
}

export type ClaimSpec = { devices: Devices };

export interface DeviceTaint {
  key: string;
  value?: string;
  effect: string;
  timeAdded?: string;
}

export interface RequestPolicy {
  default?: string | null;
  validValues?: string[];
  validRange?: { min?: string; max?: string; step?: string };
}

export type Capacity = { value: string; requestPolicy?: RequestPolicy };
export type Attribute = { string?: string; version?: string; strings?: string[]; versions?: string[] };
export type Counters = Record<string, unknown>;

/** The ways in which a slice, or one device, says which nodes can reach it. */
export interface Reach {
  nodeName?: string;
  nodeSelector?: NodeSelector;
  allNodes?: boolean;
}

export interface Device extends Reach {
  name: string;
  attributes?: Record<string, Attribute>;
  capacity?: Record<string, Capacity>;
  consumesCounters?: { counterSet: string; counters?: Counters }[];
  taints?: DeviceTaint[];
  allowMultipleAllocations?: boolean;
  bindingConditions?: string[];
  bindingFailureConditions?: string[];
}

export interface SliceSpec extends Reach {
  driver: string;
  pool: { name: string; generation: number; resourceSliceCount: number };
  perDeviceNodeSelection?: boolean;
  sharedCounters?: { name: string; counters?: Counters }[];
  devices?: Device[];
}
