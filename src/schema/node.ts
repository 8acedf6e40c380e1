/** One node of an unpacked schema. */
export interface Schema {
  readonly type: string;
}
