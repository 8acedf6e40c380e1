/** What a schema promises of the size of a value, and of its parts. */
export interface Shape {
  readonly size: number;
  /** `step` is a field as an expression spells it, `@keys`, or `@items` for those of a list or a map. */
  part(step: string): Shape | undefined;
}

/** The worst case of one node of an expression. */
export interface Bound {
  readonly cost: number;
  /** In characters or items. */
  readonly size: number;
  /** The size of its largest item, if the expression built it. */
  readonly itemSize?: number | undefined;
  /** Absent if it was computed rather than read. Null if it was read, but the schema has nothing on it. */
  readonly shape?: Shape | null | undefined;
}

/** Large enough to exceed any limit. Unlike Infinity, it gives 0 when multiplied by 0. */
export const UNBOUNDED = 2 ** 64;

export function total(bounds: readonly Bound[]): number {
  return bounds.reduce((sum, { cost }) => sum + cost, 0);
}

export function largest(bounds: readonly Bound[]): number {
  return bounds.reduce((most, { size }) => Math.max(most, size), 0);
}
