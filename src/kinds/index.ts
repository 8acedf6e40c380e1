// The seam at which the kinds' rules are loaded. Parsing code is most of a start, and few programs meet every kind.
import { type Awaitable, after, lazy } from "../kube/awaitable.ts";
import type { KindSchema } from "../schema/schemas.ts";
import type { Strategy } from "./strategy.ts";
import { strategyIn, type Table } from "./tables/table.ts";

const workloads = lazy(async () => (await import("./tables/workloads.ts")).KINDS);
const extensions = lazy(async () => (await import("./tables/extensions.ts")).KINDS);
const others = lazy(async () => (await import("./tables/others.ts")).KINDS);
const customKinds = lazy(() => import("./custom/custom-rules.ts"));

/** The strategy for writes to a kind, or to one of its subresources. It is a promise only until its code is loaded. */
export function loadStrategy(schema: KindSchema, subResource = ""): Awaitable<Strategy> {
  if (schema.custom) return after(customKinds(), ({ customRules }) => customRules(schema, subResource));
  return after(loadTable(schema), (table) => strategyIn(table, schema, subResource));
}

/** The table that has a kind. One that is unknown or custom needs none. */
export function loadTable(schema: KindSchema | undefined): Awaitable<Table> {
  if (!schema || schema.custom) return {};
  const { group, kind } = schema;
  if (kind === "Pod" || group === "apps" || group === "batch") return workloads();
  return group === "admissionregistration.k8s.io" || group === "apiextensions.k8s.io" ? extensions() : others();
}
