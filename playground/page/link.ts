// A case travels in a link's fragment, which browsers send to no server.
import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import { type Case, caseFrom } from "../case.ts";

export const LINK_PREFIX = "#case=";
const MOST_BYTES = 1_000_000;

export async function fragmentOf(given: Case): Promise<string> {
  const packed = withinLimit(new Blob([JSON.stringify(given)]).stream()).pipeThrough(new CompressionStream("deflate"));
  return LINK_PREFIX + toBase64url(new Uint8Array(await new Response(packed).arrayBuffer()));
}

/** Rejects if the fragment is cut short, is no case, or unpacks to more than the limit. */
export async function caseInFragment(fragment: string): Promise<Case> {
  const packed = new Blob([fromBase64url(fragment.slice(LINK_PREFIX.length)) as BlobPart]).stream();
  return caseFrom(await new Response(withinLimit(packed.pipeThrough(new DecompressionStream("deflate")))).json());
}

function withinLimit<Chunk extends Uint8Array>(stream: ReadableStream<Chunk>): ReadableStream<Chunk> {
  let bytes = 0;
  const counter = new TransformStream<Chunk, Chunk>({
    transform(chunk, controller): void {
      bytes += chunk.length;
      if (bytes > MOST_BYTES) throw new RangeError("too large for a link");
      controller.enqueue(chunk);
    },
  });
  return stream.pipeThrough(counter);
}
