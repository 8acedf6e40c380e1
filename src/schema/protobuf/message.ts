import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

/** A body that the server could not read either: it answers 400. */
export class ProtobufError extends Error {}

/** One occurrence of a field: a varint, a double, or bytes that hold text, a message or packed varints. */
export type WireValue = bigint | number | Uint8Array | undefined;

/** Every occurrence of each field, by its number. */
export type Message = ReadonlyMap<number, readonly WireValue[]>;

const UTF8 = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const NO_BYTES = /* @__PURE__ */ new Uint8Array();

/** Splits a message into its fields, copying nothing. One that occurs several times is merged, as protobuf has it. */
export function asMessage(values: readonly WireValue[] = []): Message {
  const fields = new Map<number, WireValue[]>();
  for (const value of values) {
    readAll(asBytes([value]), (reader) => {
      const [number, wireType] = reader.tag();
      if (!fields.has(number)) fields.set(number, []);
      fields.get(number)?.push(readValue(reader, wireType, number));
    });
  }
  return fields;
}

/** Of a scalar that occurs several times, the last counts. One that never occurs is zero. */
export function asBytes(values: readonly WireValue[] = [NO_BYTES]): Uint8Array {
  const value = values.at(-1);
  if (value instanceof Uint8Array) return value;
  throw new ProtobufError("expected text, bytes or a message");
}

export function asText(values: readonly WireValue[] | undefined): string {
  return UTF8.decode(asBytes(values));
}

export function asInteger(values: readonly WireValue[] = [0n]): bigint {
  const value = values.at(-1);
  if (typeof value === "bigint") return value;
  throw new ProtobufError("expected an integer");
}

export function asDouble(values: readonly WireValue[] = [0]): number {
  const value = values.at(-1);
  if (typeof value === "number") return value;
  throw new ProtobufError("expected a floating-point number");
}

/** The items of a list of integers, which may come one by one or packed. */
export function unpacked(values: readonly WireValue[]): WireValue[] {
  const items: WireValue[] = [];
  for (const value of values) {
    if (value instanceof Uint8Array) readAll(value, (reader) => items.push(BigInt(reader.int64())));
    else items.push(value);
  }
  return items;
}

function readAll(bytes: Uint8Array, readOne: (reader: BinaryReader) => void): void {
  if (bytes.length === 0) return;
  const reader = new BinaryReader(bytes);
  try {
    while (reader.pos < reader.len) readOne(reader);
  } catch (cause) {
    throw new ProtobufError("the message is cut off or malformed", { cause });
  }
}

function readValue(reader: BinaryReader, wireType: WireType, number: number): WireValue {
  if (wireType === WireType.Varint) return BigInt(reader.int64());
  if (wireType === WireType.Bit64) return reader.double();
  if (wireType === WireType.LengthDelimited) return reader.bytes();
  // No field of Kubernetes has another type, but an unknown one may.
  reader.skip(wireType, number);
  return undefined;
}
