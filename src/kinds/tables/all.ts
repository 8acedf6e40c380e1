// For callers that cannot wait for a table to load.
import * as extensions from "./extensions.ts";
import * as others from "./others.ts";
import type { Table } from "./table.ts";
import * as workloads from "./workloads.ts";

export const ALL_KINDS: Table = { ...workloads.KINDS, ...extensions.KINDS, ...others.KINDS };
