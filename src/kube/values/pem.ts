// Enough of PEM and DER to tell a certificate from other text. No signature is verified. Bytes are one to a character.

export interface PemBlock {
  readonly type: string;
  readonly der: string;
}

const BLOCK = /^-----BEGIN ([^\n-]*)-----[ \t\r]*\n([A-Za-z\d+/=\s]*)-----END \1-----/gm;
const BIT_STRING = 0x03;
const SEQUENCE = 0x30;
const VERSION = 0xa0;

/** As the server does, this passes over other text, and over a block that is not base64. */
export function pemBlocks(text: string): PemBlock[] {
  return [...text.matchAll(BLOCK)].flatMap(([, type = "", base64 = ""]) => {
    try {
      return { type, der: atob(base64) };
    } catch {
      return [];
    }
  });
}

/** The elements of a DER sequence, each with its tag and length. None if it is anything else. */
export function sequenceIn(der: string | undefined): string[] {
  if (der?.charCodeAt(0) !== SEQUENCE) return [];
  const { start, end } = contentAt(der, 0);
  const elements: string[] = [];
  let at = start;
  while (at < end && end <= der.length) {
    const next = contentAt(der, at).end;
    elements.push(der.slice(at, next));
    at = next;
  }
  return at === end ? elements : [];
}

/** The key that a certificate is for, or nothing if this is no certificate. */
export function keyInCertificate(der: string): string | undefined {
  return keyIn(certificateFields(der)[5]);
}

export function isCertificateChain(blocks: readonly PemBlock[]): boolean {
  return blocks.length > 0 && blocks.every(({ type, der }) => type === "CERTIFICATE" && keyInCertificate(der));
}

/** When a certificate holds, in milliseconds. NaN for what cannot be read. */
export function validityOf(der: string): { start: number; end: number } {
  const [start = "", end = ""] = sequenceIn(certificateFields(der)[3]).map(timeIn);
  return { start: Date.parse(start), end: Date.parse(end) };
}

/** In RFC 3339. The shorter form in DER leaves out the century, and runs from 1950. */
export function timeIn(element: string): string {
  const digits = contentOf(element);
  const whole = digits.length === 13 ? `${digits < "50" ? 20 : 19}${digits}` : digits;
  return whole.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)/, "$1-$2-$3T$4:$5:$6");
}

/** The key that a certificate request is for, or nothing if this is no request. */
export function keyInRequest(der: string): string | undefined {
  return keyIn(signedFields(der)[2]);
}

/** An element without its tag and length. */
export function contentOf(element = ""): string {
  const { start, end } = contentAt(element, 0);
  return element.slice(start, end);
}

/** From the serial number on. */
export function certificateFields(der: string): string[] {
  const fields = signedFields(der);
  return fields[0]?.charCodeAt(0) === VERSION ? fields.slice(1) : fields;
}

/** Of a certificate or a request. */
export function signedFields(der: string): string[] {
  const [signed, , signature] = sequenceIn(der);
  return signature?.charCodeAt(0) === BIT_STRING ? sequenceIn(signed) : [];
}

/** The parts of a subject or an issuer, each as its object identifier and its value. */
export function attributesIn(name: string | undefined): string[][] {
  return sequenceIn(name).map((set) => sequenceIn(contentOf(set)).map(contentOf));
}

function keyIn(info: string | undefined): string | undefined {
  const [, bits] = sequenceIn(info);
  // The first byte counts the unused bits.
  return bits?.charCodeAt(0) === BIT_STRING ? bits.slice(contentAt(bits, 0).start + 1) : undefined;
}

/** `end` is NaN if the length itself is cut short. */
function contentAt(der: string, at: number): { start: number; end: number } {
  const first = der.charCodeAt(at + 1);
  if (first < 0x80) return { start: at + 2, end: at + 2 + first };
  const start = at + 2 + first - 0x80;
  let length = 0;
  for (let index = at + 2; index < start; index++) length = length * 256 + der.charCodeAt(index);
  return { start, end: start + length };
}
