import { parseJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Status } from "../../kube/status.ts";
import type { Call } from "../cluster.ts";
import type { WatchEvent } from "../read/events.ts";
import type { Watch } from "../read/watch.ts";
import type { Answer, List } from "../request.ts";
import { textOf, untypedTextOf } from "../storage/sealed.ts";
import type { Format } from "./accept.ts";
import { inForm } from "./forms.ts";

/** The API server's limits, which keep the headers within what clients take. */
const MOST_WARNING_CHARACTERS = 4096;
const SHORTENED_WARNING = 256;
/** A longer list is sent in pieces. Memory for all of its text at once costs more than the rest of the call. */
const MOST_ITEMS_AT_ONCE = 16;
/** From about 128 kB on, each string and buffer takes fresh pages from the system, which doubles the cost. */
const PIECE_LENGTH = 48 * 1024;

export function jsonResponse(body: object, type = "application/json"): Response {
  return new Response(textOf(body), { headers: { "content-type": type } });
}

export function statusResponse(status: Status, warnings: Iterable<string> = []): Response {
  const headers = headersOf("application/json", warnings);
  const retryAfter = status.details?.retryAfterSeconds;
  if (retryAfter) headers["retry-after"] = String(retryAfter);
  return new Response(textOf(onTheWire(status)), { status: status.code, headers });
}

export async function answerResponse(call: Call, format: Format, { code, body }: Answer): Promise<Response> {
  const { verb, warnings } = call.request;
  const isList = verb === "list" || verb === "deletecollection";
  const isOutcome = (body as KubeObject).kind === "Status" && (body as KubeObject).apiVersion === "v1";
  const init = { status: code, headers: headersOf(format.isYaml ? "application/yaml" : "application/json", warnings) };
  let text: string;
  if (format.as && !isOutcome) text = textOf(await inForm(call, format, body as KubeObject, { isList }));
  else if (!isList) text = textOf(body);
  else {
    const pieces = piecesOf(body as List, call.kind.custom);
    if (!format.isYaml && (body as List).items.length > MOST_ITEMS_AT_ONCE)
      return new Response(lineStream(pieces), init);
    text = [...pieces].join("");
  }

  if (!format.isYaml) return new Response(`${text}\n`, init);
  const { stringifyYaml } = await import("../../yaml/write.ts");
  return new Response(stringifyYaml(parseJson(text)), init);
}

/** One event a line, made only as fast as the client reads. */
export function watchResponse(call: Call, format: Format, watch: Watch, signal?: AbortSignal): Response {
  const encoder = new TextEncoder();
  let hasSentColumns = false;
  const lineOf = async ({ type, object }: WatchEvent): Promise<string> => {
    if (type === "ERROR") return `${textOf({ type, object: onTheWire(object) })}\n`;
    const form = { isBookmark: type === "BOOKMARK", omitsColumns: hasSentColumns };
    hasSentColumns ||= !form.isBookmark;
    const shown = format.as ? await inForm(call, format, object, form) : object;
    return `{"type":"${type}","object":${textOf(shown)}}\n`;
  };
  let isCancelled = false;
  const source: UnderlyingDefaultSource<Uint8Array> = {
    async pull(controller) {
      const lines = await Promise.all((await watch.next()).map(lineOf));
      if (isCancelled) return;
      if (lines.length > 0) controller.enqueue(encoder.encode(lines.join("")));
      else controller.close();
    },
    cancel() {
      isCancelled = true;
      watch.end();
    },
  };
  if (signal?.aborted) watch.end();
  signal?.addEventListener("abort", () => watch.end(), { once: true });
  const headers = headersOf("application/json;stream=watch", call.request.warnings);
  return new Response(new ReadableStream(source, { highWaterMark: 0 }), { headers });
}

/** A list's text, from the texts that storage already has. */
function* piecesOf({ items, ...list }: List, isCustom: boolean): Generator<string> {
  let parts = [textOf(list).slice(0, -1), ',"items":['];
  let length = 0;
  for (const [index, item] of items.entries()) {
    const text = isCustom ? textOf(item) : untypedTextOf(item);
    parts.push(index > 0 ? "," : "", text);
    length += text.length;
    if (length < PIECE_LENGTH) continue;
    yield parts.join("");
    parts = [];
    length = 0;
  }
  yield `${parts.join("")}]}`;
}

function lineStream(pieces: Iterator<string>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  return new ReadableStream({
    pull(controller) {
      const { done, value } = pieces.next();
      controller.enqueue(encoder.encode(done ? "\n" : value));
      if (done) controller.close();
    },
  });
}

function onTheWire({ reason, ...status }: Status): object {
  return { ...status, metadata: {}, ...(reason && { reason }) };
}

function headersOf(type: string, warnings: Iterable<string>): Record<string, string> {
  const all = [...warnings];
  const isLong = all.join("").length > MOST_WARNING_CHARACTERS;
  const values: string[] = [];
  let room = MOST_WARNING_CHARACTERS;
  for (const warning of all) {
    if (room <= 0) break;
    const text = isLong ? warning.slice(0, SHORTENED_WARNING) : warning;
    room -= text.length;
    values.push(`299 - "${asHeaderText(text)}"`);
  }
  return values.length > 0 ? { "content-type": type, warning: values.join(", ") } : { "content-type": type };
}

/** A header holds bytes, so the text goes as UTF-8. */
function asHeaderText(text: string): string {
  const quoted = text.replace(/\p{Cc}/gu, " ").replace(/["\\]/g, "\\$&");
  return String.fromCharCode(...new TextEncoder().encode(quoted));
}
