import type { Toleration } from "../../../schemas/types/core-v1.ts";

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
  capacity?: unknown;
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
