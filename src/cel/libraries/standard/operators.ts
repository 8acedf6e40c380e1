import { forEach, type Library, ORDERED_TYPES } from "../library.ts";

const NUMBERS = ["int", "uint", "double"];

/** Only the types: plan/operators.ts and plan/access.ts run these. */
export function operatorLibrary(): Library {
  const ordered = [
    ...ORDERED_TYPES.map((type) => `${type}, ${type}`),
    ...NUMBERS.flatMap((left) => NUMBERS.map((right) => `${left}, ${right}`)),
  ];
  const signatures = [
    "?:(bool, A, A): A",
    "!(bool): bool",
    "==(A, A): bool",
    "!=(A, A): bool",
    ...["<", "<=", ">", ">="].flatMap((operator) => ordered.map((pair) => `${operator}(${pair}): bool`)),
    ...["+", "-", "*", "/"].flatMap((operator) => NUMBERS.map((type) => `${operator}(${type}, ${type}): ${type}`)),
    "%(int, int): int",
    "%(uint, uint): uint",
    "-(int): int",
    "-(double): double",
    "+(string, string): string",
    "+(bytes, bytes): bytes",
    "+(list(A), list(A)): list(A)",
    "+(duration, duration): duration",
    "+(duration, timestamp): timestamp",
    "+(timestamp, duration): timestamp",
    "-(duration, duration): duration",
    "-(timestamp, duration): timestamp",
    "-(timestamp, timestamp): duration",
    "in(A, list(A)): bool",
    "in(A, map(A, B)): bool",
    "[](list(A), int): A",
    "[](map(A, B), A): B",
    "[](optional(list(A)), int): optional(A)",
    "[](optional(map(A, B)), A): optional(B)",
    "[?](list(A), int): optional(A)",
    "[?](optional(list(A)), int): optional(A)",
    "[?](map(A, B), A): optional(B)",
    "[?](optional(map(A, B)), A): optional(B)",
    "(optional(A)).or(optional(A)): optional(A)",
    "(optional(A)).orValue(A): A",
    ...["string", "bytes", "list(A)", "map(A, B)"].flatMap((type) => [`size(${type}): int`, `(${type}).size(): int`]),
  ];
  return forEach(signatures, (signature) => ({ [signature]: {} }));
}
