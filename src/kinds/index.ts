// The seam at which the table of kinds is loaded. Parsing code is most of a start, and a webhook needs none of this.
import { type Awaitable, after, lazy } from "../kube/awaitable.ts";
import type { KindSchema } from "../schema/schemas.ts";
import type { Strategy } from "./strategy.ts";

const table = lazy(() => import("./table.ts"));

/** A kind's strategy. It is a promise only until its code is loaded. */
export function loadStrategy(schema: KindSchema, subResource?: string): Awaitable<Strategy> {
  return after(table(), ({ strategyOf }) => strategyOf(schema, subResource));
}
