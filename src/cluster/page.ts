import type { ListMeta } from "../../schemas/types/meta-v1.ts";
import type { KubeObject } from "../kube/objects.ts";
import { type Call, type Connection, nameOf, parseAnswer, send } from "./connection.ts";

export interface RawPage {
  readonly metadata: ListMeta;
  readonly items: KubeObject[] | null;
}

const MOST_OBJECTS = 500;
const MOST_BYTES = 8 << 20;
// For a server that ignores `limit`, or one object that escapes to many times its stored size.
const MOST_BYTES_UNPAGED = 64 << 20;

/** Reads the pages of one list. The API pages by count alone, so a page that is too large is asked for again, smaller. */
export class PageReader {
  readonly #connection: Connection;
  #limit = MOST_OBJECTS;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async read(call: Call): Promise<RawPage> {
    const query = { ...call.query, limit: String(this.#limit) };
    const most = this.#limit === 1 ? MOST_BYTES_UNPAGED : MOST_BYTES;
    const page = await send(this.#connection, { ...call, query }, async (response) => {
      const text = await textUpTo(response, most);
      if (text !== undefined && text.length < MOST_BYTES / 4) this.#limit = Math.min(this.#limit * 2, MOST_OBJECTS);
      return text === undefined ? undefined : parseAnswer<RawPage>(text);
    });
    if (page) return page;
    if (this.#limit === 1) throw new Error(`${nameOf(call)}: the answer is larger than ${most} bytes`);
    this.#limit = Math.ceil(this.#limit / 8);
    return this.read(call);
  }
}

async function textUpTo({ body }: Response, mostBytes: number): Promise<string | undefined> {
  const decoder = new TextDecoder();
  let text = "";
  let bytes = 0;
  for await (const chunk of body as ReadableStream<Uint8Array>) {
    bytes += chunk.byteLength;
    if (bytes > mostBytes) return undefined;
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}
