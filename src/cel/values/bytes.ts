import { Boxed, CelError, type Value } from "./value.ts";

export class Bytes extends Boxed {
  /** One character a byte, so that joining and comparing are a string's. */
  readonly octets: string;

  constructor(octets: string) {
    super();
    this.octets = octets;
  }

  /** The text in UTF-8. */
  static of(text: string): Bytes {
    if (isAscii(text)) return new Bytes(text);
    return new Bytes(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));
  }

  get typeName(): string {
    return "bytes";
  }

  override equals(other: Value): boolean {
    return other instanceof Bytes && other.octets === this.octets;
  }

  override isZero(): boolean {
    return this.octets === "";
  }

  /** The bytes read as UTF-8. */
  text(): string | CelError {
    if (isAscii(this.octets)) return this.octets;
    const bytes = Uint8Array.from(this.octets, (octet) => octet.charCodeAt(0));
    try {
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      return new CelError("the bytes are not valid UTF-8");
    }
  }
}

export function isAscii(text: string): boolean {
  return !/[\x80-\uffff]/.test(text);
}
