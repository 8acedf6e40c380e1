import { type Json, MAX_DEPTH } from "../kube/json.ts";
import { endOfString, parseJson } from "../kube/json-text.ts";
import { messageOf } from "../kube/status.ts";
import { SMALL_BODY_BYTES, type Ticket } from "./limits.ts";
import { Refusal } from "./responses.ts";

// Parsed, `[{},{},…]` takes twenty times its text. No pair of objects that the API server accepts comes near this.
const MAX_VALUES = 2_500_000;

export const OVERLOADED = new Refusal(429, "too many requests are in flight: try again shortly");
const BROKEN_OFF = new Refusal(400, "the body broke off before its end");

/** Reads a body within the ticket's limits, refusing it as soon as it passes one. */
export function readBody(
  request: Request,
  declared: number | undefined,
  ticket: Ticket,
): Promise<string | Refusal> | Refusal {
  const { maxBodyBytes, bodyTimeoutMs } = ticket.limits;
  if (declared !== undefined && declared > maxBodyBytes) return tooLarge(maxBodyBytes);
  if (declared !== undefined && !ticket.fits(declared)) return OVERLOADED;

  // The runtime's own reader is much the faster. A large body counts only as it arrives, so a stalled one holds little.
  const isSmall = declared !== undefined && declared <= SMALL_BODY_BYTES;
  if (isSmall) ticket.hold(declared);
  const reader = isSmall ? undefined : request.body?.getReader();

  return new Promise((resolve) => {
    const finish = (result: string | Refusal): void => {
      clearTimeout(timer);
      resolve(result);
    };
    const timer = setTimeout(() => {
      finish(new Refusal(408, `the body did not arrive within ${bodyTimeoutMs} ms`));
      reader?.releaseLock();
    }, bodyTimeoutMs);
    (reader ? readChunks(reader, ticket) : request.text()).then(finish, () => finish(BROKEN_OFF));
  });
}

async function readChunks(reader: ReadableStreamDefaultReader<Uint8Array>, ticket: Ticket): Promise<string | Refusal> {
  const decoder = new TextDecoder();
  let text = "";
  let bytes = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    bytes += chunk.value.byteLength;
    const { maxBodyBytes } = ticket.limits;
    if (bytes > maxBodyBytes || !ticket.fits(bytes)) {
      // Cancelling would reset the connection before the caller has the answer.
      reader.releaseLock();
      return bytes > maxBodyBytes ? tooLarge(maxBodyBytes) : OVERLOADED;
    }
    ticket.hold(bytes);
    text += decoder.decode(chunk.value, { stream: true });
  }
  return text + decoder.decode();
}

export function parseBody(text: string): Json | Refusal {
  const excess = mayBeExcessive(text) ? excessIn(text) : undefined;
  if (excess) return excess;
  try {
    return parseJson(text);
  } catch (error) {
    return new Refusal(400, `the body is not JSON: ${messageOf(error)}`);
  }
}

/** Counting brackets with `indexOf` clears an ordinary review in a fraction of the time that a scan takes. */
function mayBeExcessive(text: string): boolean {
  if (text.length > MAX_VALUES) return true;
  let brackets = 0;
  for (const bracket of "{[") {
    for (let at = text.indexOf(bracket); at !== -1; at = text.indexOf(bracket, at + 1)) {
      if (++brackets > MAX_DEPTH) return true;
    }
  }
  return false;
}

function excessIn(text: string): Refusal | undefined {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at);
    else if (char === "}" || char === "]") depth--;
    else if (char === "{" || char === "[" || char === ",") {
      if (char !== "," && ++depth > MAX_DEPTH)
        return new Refusal(400, `the body nests more than ${MAX_DEPTH} levels deep`);
      if (++values > MAX_VALUES) return new Refusal(413, `the body holds more than ${MAX_VALUES} JSON values`);
    }
  }
  return undefined;
}

function tooLarge(limit: number): Refusal {
  return new Refusal(413, `the body is larger than the limit of ${limit} bytes`);
}
