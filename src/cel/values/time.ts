import { fitsInt64 } from "./numbers.ts";
import { Boxed, CelError, type Value } from "./value.ts";

export const SECOND = 1_000_000_000n;

// The years 1 to 9999.
export const FIRST_INSTANT = -62_135_596_800n * SECOND;
const END_INSTANT = 253_402_300_800n * SECOND;

export class Duration extends Boxed {
  readonly nanos: bigint;

  constructor(nanos: bigint) {
    super();
    this.nanos = nanos;
  }

  get typeName(): string {
    return "duration";
  }

  override equals(other: Value): boolean {
    return other instanceof Duration && other.nanos === this.nanos;
  }

  override isZero(): boolean {
    return this.nanos === 0n;
  }

  /** In seconds, as near as a double comes. */
  override toString(): string {
    const seconds = Number(this.nanos / SECOND) + Number(this.nanos % SECOND) / 1e9;
    const isTiny = seconds !== 0 && Math.abs(seconds) < 1e-6;
    return `${isTiny ? seconds.toFixed(9).replace(/0+$/, "") : seconds}s`;
  }
}

export class Timestamp extends Boxed {
  /** Since 1970. */
  readonly nanos: bigint;
  /** Minutes east of UTC, as written. It shows only in the text. */
  readonly offset: number;

  constructor(nanos: bigint, offset: number) {
    super();
    this.nanos = nanos;
    this.offset = offset;
  }

  get typeName(): string {
    return "timestamp";
  }

  /** The nanoseconds since the second began. */
  get fraction(): bigint {
    return ((this.nanos % SECOND) + SECOND) % SECOND;
  }

  get seconds(): number {
    return Number((this.nanos - this.fraction) / SECOND);
  }

  override equals(other: Value): boolean {
    return other instanceof Timestamp && other.nanos === this.nanos;
  }

  override isZero(): boolean {
    return this.nanos === FIRST_INSTANT;
  }

  override toString(): string {
    const clock = new Date((this.seconds + this.offset * 60) * 1000).toISOString().slice(0, -5);
    const fraction = `.${String(this.fraction).padStart(9, "0")}`.replace(/\.?0*$/, "");
    const minutes = Math.abs(this.offset);
    const zone = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
    return clock + fraction + (minutes === 0 ? "Z" : (this.offset < 0 ? "-" : "+") + zone);
  }
}

export function checkedDuration(nanos: bigint): Duration | CelError {
  return fitsInt64(nanos) ? new Duration(nanos) : new CelError("duration overflow");
}

export function checkedTimestamp(nanos: bigint, offset: number): Timestamp | CelError {
  const isInRange = nanos >= FIRST_INSTANT && nanos < END_INSTANT;
  return isInRange ? new Timestamp(nanos, offset) : new CelError("timestamp overflow");
}

const RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))$/;

/** RFC 3339 as Go reads it: an hour may have one digit, and a comma may mark the fraction. */
export function parseTimestamp(text: string): Timestamp | undefined {
  const match = RFC_3339.exec(text);
  if (!match) return undefined;
  const part = (index: number): number => Number(match[index] ?? 0);
  const date = new Date(0);
  date.setUTCFullYear(part(1), part(2) - 1, part(3));
  const isValid = part(4) < 24 && part(5) < 60 && part(6) < 60 && part(9) <= 24 && part(10) <= 60;
  if (!isValid || date.getUTCMonth() !== part(2) - 1) return undefined;
  const offset = (match[8] === "-" ? -1 : 1) * (part(9) * 60 + part(10));
  const seconds = date.getTime() / 1000 + part(4) * 3600 + (part(5) - offset) * 60 + part(6);
  return new Timestamp(BigInt(seconds) * SECOND + BigInt((match[7] ?? "").slice(0, 9).padEnd(9, "0")), offset);
}
