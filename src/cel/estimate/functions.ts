import type { Overload } from "../libraries/libraries.ts";
import { searchCost } from "../libraries/searching.ts";
import type { Call } from "../syntax/tree.ts";
import { scanCost } from "../values/meter.ts";
import { type Bound, UNBOUNDED } from "./bound.ts";

/** The cost of a call without that of its arguments, and the size of its result if the server knows it. */
type Price = readonly [cost: number, size?: number];

const NOTHING: Bound = { cost: 0, size: 0 };

/** The worst case that the server assumes for one overload. `itemSize` is that of the first argument's items. */
export function priceOf(call: Call, { params, isMethod }: Overload, args: readonly Bound[], itemSize: number): Price {
  const [{ size: a } = NOTHING, { size: b } = NOTHING, { size: c } = NOTHING] = args;
  const [first, second] = params.map(({ name }) => name);
  const isText = first === "string" || first === "bytes";
  switch (call.name) {
    case "==":
    case "!=":
      return [equalityCost(call, a, b)];
    case "<":
    case "<=":
    case ">":
    case ">=":
      return [isText ? scanCost(Math.min(a, b)) : 1];
    case "+":
      return isText || first === "list" ? [isText ? scanCost(a + b) : 1, a + b] : [1];
    case "in":
      return [second === "list" ? b : 1];
    case "string":
      return first === "bytes" ? [scanCost(a), a] : [1];
    case "bytes":
      return first === "string" ? [scanCost(a), 4 * a] : [1];

    case "startsWith":
    case "endsWith":
      return [scanCost(b)];
    case "contains":
      return [scanCost(a) * scanCost(b)];
    case "matches":
      return [isMethod ? searchCost(a, b) : 1];
    case "find":
    case "findAll":
      return [searchCost(a, b), a];
    case "lowerAscii":
    case "upperAscii":
    case "substring":
    case "trim":
    case "url":
      return [scanCost(a), a];
    case "strings.quote":
      return [scanCost(a), 2 * a + 2];
    case "replace":
      return [scanCost(2 * a), replacedSize(call, a, b, c)];
    case "split":
      return [scanCost(2 * a), mostPieces(call) ?? a];
    case "join": {
      const isKnownList = call.args[0]?.type?.name === "list";
      const size = (isKnownList ? a * itemSize : 0) + Math.max(a - 1, 0) * b;
      return [scanCost(size), size];
    }

    case "isSorted":
    case "sum":
    case "min":
    case "max":
    case "indexOf":
    case "lastIndexOf":
    case "includes":
      return [walkCost(call, a, itemSize)];
    case "sets.contains":
    case "sets.intersects":
      return [1 + a * b];
    case "sets.equivalent":
      return [1 + 2 * a * b];

    case "ip.isCanonical":
      return [scanCost(2 * a)];
    case "ip":
      return [isMethod ? 1 : scanCost(a)];
    case "cidr":
    case "quantity":
    case "semver":
    case "isIP":
    case "isCIDR":
    case "isQuantity":
    case "isSemver":
    case "format":
      return [scanCost(a)];
    case "validate":
      return [32 * scanCost(b)];
    case "containsIP":
      return [4 + (second === "string" ? scanCost(b) : 0)];
    case "containsCIDR":
      return [7 + (second === "string" ? scanCost(b) : 0)];
    default:
      return [1];
  }
}

function equalityCost({ args: [left, right] }: Call, a: number, b: number): number {
  const type = left?.type?.name === right?.type?.name ? left?.type?.name : undefined;
  if (type === "URL") return b < UNBOUNDED ? scanCost(b) : 1;
  if (type === "Format") return 7;
  return /^(?:IP|CIDR|Quantity|Semver)$/.test(type ?? "") ? 1 : scanCost(Math.min(a, b));
}

/** Text that is not a literal may be empty, and is then found around every character. */
function replacedSize({ args }: Call, text: number, old: number, fresh: number): number {
  if (args[1]?.kind !== "literal" || old === 0) return text + (text + 1) * fresh;
  return fresh <= old ? text : Math.ceil(text / old) * fresh;
}

function mostPieces({ args: [, , limit] }: Call): number | undefined {
  if (limit?.kind !== "literal") return undefined;
  return Number(limit.value) < 0 ? UNBOUNDED : Number(limit.value);
}

function walkCost({ args: [receiver] }: Call, size: number, itemSize: number): number {
  const item = receiver?.type?.params[0]?.name;
  if (!item) return scanCost(size);
  return size * (1 + (item === "string" || item === "bytes" ? scanCost(itemSize) : 0));
}
