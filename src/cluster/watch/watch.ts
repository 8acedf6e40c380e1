import type { KubeObject } from "../../kube/objects.ts";
import type { Status } from "../../kube/status.ts";
import { ApiError } from "../api-error.ts";
import { type Call, type Connection, nameOf, parseAnswer, send } from "../connection.ts";
import { type Resource, resourcePath } from "../resource.ts";
import { parametersOf, type Query } from "../scopes.ts";

export interface WatchEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  readonly object: KubeObject;
}

export interface WatchOptions {
  readonly query: Query;
  readonly resourceVersion: string;
  /** The server is asked to end the watch after this long. One that outlasts it by a third has gone silent. */
  readonly seconds: number;
  readonly signal: AbortSignal;
  onOpen(): void;
  onEvent(event: WatchEvent): void;
}

/** Watches the objects that `query` asks for, until the server ends the watch. Rejects if anything else ends it. */
export function watch(connection: Connection, resource: Resource, options: WatchOptions): Promise<void> {
  const { query, resourceVersion, seconds, signal, onOpen, onEvent } = options;
  const call: Call = {
    path: resourcePath(resource, query.namespace),
    query: {
      ...parametersOf(query),
      watch: "true",
      resourceVersion,
      allowWatchBookmarks: "true",
      timeoutSeconds: String(Math.ceil(seconds)),
    },
    timeoutMs: Math.ceil((seconds * 4000) / 3),
    signal,
  };
  return send(connection, call, async ({ body }) => {
    onOpen();
    for await (const line of lines(body as ReadableStream<Uint8Array>)) {
      const event = parseAnswer<WatchEvent | { type: "ERROR"; object: Status }>(line);
      if (event.type === "ERROR") throw new ApiError(nameOf(call), event.object);
      onEvent(event);
    }
  });
}

/** A last line without its end was cut off, and is dropped: the next watch brings it again. */
async function* lines(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of body) {
    const pieces = decoder.decode(chunk, { stream: true }).split("\n");
    pieces[0] = unfinished + pieces[0];
    unfinished = pieces.pop() as string;
    yield* pieces.filter(Boolean);
  }
}
