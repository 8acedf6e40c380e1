import { type Json, MAX_DEPTH } from "../../kube/json.ts";
import { endOfString, parseJson } from "../../kube/json-text.ts";
import { messageOf } from "../../kube/status.ts";
import { Refusal } from "../responses.ts";
import { SMALL_BODY_BYTES } from "./limits.ts";
import type { Room, Ticket } from "./room.ts";

// Parsed, `[{},{},…]` takes twenty times its text. These are V8's sizes, rounded.
const PARSED_BYTES = { container: 64, key: 64, item: 16 };

// Two objects of etcd's 1.5 MB, as dense throughout as managedFields, come to 40 MB.
const MAX_PARSED_BYTES = 48_000_000;

// With less than this in flight, no shape of body can take much memory, so none needs weighing.
const LIGHT_LOAD_BYTES = 512 * 1024;

export const OVERLOADED = new Refusal(429, "too many requests are in flight: try again shortly");
const EVICTED = new Refusal(429, "the body was slow to arrive, and others needed its place", { closes: true });
const TOO_MANY_VALUES = new Refusal(
  413,
  `the body holds too many values: parsed, it would pass ${MAX_PARSED_BYTES} bytes`,
);
const BROKEN_OFF = new Refusal(400, "the body broke off before its end");

/** Reads a body within the limits. With `mayShareTimer`, a timer outlives the request that set it. */
export async function readBody(
  request: Request,
  declared: number | undefined,
  room: Room,
  ticket: Ticket,
  mayShareTimer: boolean,
): Promise<string | Refusal> {
  const { maxBodyBytes, bodyTimeoutMs } = room.limits;
  if (declared !== undefined && declared > maxBodyBytes) return tooLarge(maxBodyBytes);

  // The runtime's own reader is much the faster. A large body counts only as it arrives, so a stalled one holds little.
  const isSmall = declared !== undefined && declared <= SMALL_BODY_BYTES;
  const fits = room.makeRoom(ticket, declared ?? 0);
  if (isSmall && !fits) return OVERLOADED;
  if (isSmall) room.hold(ticket, declared);
  const reader = isSmall ? undefined : request.body?.getReader();

  let timer: ReturnType<typeof setTimeout> | undefined;
  const result = await new Promise<string | Refusal>((resolve) => {
    const giveUp = (): void => {
      resolve(new Refusal(408, `the body did not arrive within ${bodyTimeoutMs} ms`, { closes: true }));
      reader?.releaseLock();
    };
    // A large body is read on even after it has lost its place in the room.
    if (mayShareTimer && isSmall) room.watchUploads();
    else timer = setTimeout(giveUp, bodyTimeoutMs);
    // Another request calls this, and on a Worker must not touch this one's timer or stream.
    if (!reader) ticket.whenCut((why) => (why === "late" ? giveUp() : resolve(EVICTED)));
    (reader ? readChunks(reader, room, ticket, fits) : request.text()).then(resolve, () => resolve(BROKEN_OFF));
  });
  clearTimeout(timer);
  return result;
}

/** A body that has no room is read to its end and dropped: an API server cut off while sending would not try again. */
async function readChunks(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  room: Room,
  ticket: Ticket,
  mayFit: boolean,
): Promise<string | Refusal> {
  const { maxBodyBytes } = room.limits;
  const decoder = new TextDecoder();
  let text = mayFit ? "" : undefined;
  let bytes = 0;
  const drop = (): void => {
    text = undefined;
    room.hold(ticket, 0);
  };
  ticket.whenCut((why) => why === "evicted" && drop());
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    bytes += chunk.value.byteLength;
    if (bytes > maxBodyBytes) {
      // Cancelling would reset the connection before the caller has the answer.
      reader.releaseLock();
      return tooLarge(maxBodyBytes);
    }
    if (text !== undefined && room.makeRoom(ticket, bytes)) {
      room.hold(ticket, bytes);
      text += decoder.decode(chunk.value, { stream: true });
    } else drop();
  }
  return text === undefined ? OVERLOADED : text + decoder.decode();
}

/** Parses a body, if there is room for the result too. */
export function parseBody(text: string, room: Room, ticket: Ticket): Json | Refusal {
  // A host that makes its own Request may not have held the body to its declared length.
  if (text.length > room.limits.maxBodyBytes) return tooLarge(room.limits.maxBodyBytes);
  if (room.load.bytes > LIGHT_LOAD_BYTES || mayNestTooDeep(text)) {
    const parsedBytes = weigh(text);
    if (parsedBytes instanceof Refusal) return parsedBytes;
    if (!room.makeRoom(ticket, text.length + parsedBytes)) return OVERLOADED;
    room.hold(ticket, text.length + parsedBytes);
  }
  try {
    return parseJson(text);
  } catch (error) {
    return new Refusal(400, `the body is not JSON: ${messageOf(error)}`);
  }
}

/** Counting brackets clears an ordinary review in a fraction of the time that a scan takes. */
function mayNestTooDeep(text: string): boolean {
  const levelsLeft = MAX_DEPTH - countUpTo(text, "[", MAX_DEPTH);
  // managedFields are mostly braces, and a short text has no room to nest that many.
  return text.length >= levelsLeft * '{"":}'.length && countUpTo(text, "{", levelsLeft) > levelsLeft;
}

/** Stops at one more than `most`. */
function countUpTo(text: string, char: string, most: number): number {
  let count = 0;
  for (let at = text.indexOf(char); at !== -1 && count <= most; at = text.indexOf(char, at + 1)) count++;
  return count;
}

/** About how much memory the objects and lists in a JSON text will take. */
function weigh(text: string): number | Refusal {
  let depth = 0;
  let bytes = 0;
  for (let at = 0; at < text.length && bytes <= MAX_PARSED_BYTES; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at);
    else if (char === ":") bytes += PARSED_BYTES.key;
    else if (char === ",") bytes += PARSED_BYTES.item;
    else if (char === "}" || char === "]") depth--;
    else if (char === "{" || char === "[") {
      if (++depth > MAX_DEPTH) return new Refusal(400, `the body nests more than ${MAX_DEPTH} levels deep`);
      bytes += PARSED_BYTES.container;
    }
  }
  return bytes > MAX_PARSED_BYTES ? TOO_MANY_VALUES : bytes;
}

function tooLarge(limit: number): Refusal {
  return new Refusal(413, `the body is larger than the limit of ${limit} bytes`);
}
