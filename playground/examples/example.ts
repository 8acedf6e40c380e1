import type { Case } from "../case.ts";

export interface Example {
  readonly title: string;
  /** What it shows, and an edit to try. */
  readonly lesson: string;
  readonly case: Partial<Case>;
}
