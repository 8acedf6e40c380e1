// The two servers behind one interface.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { createApiServer } from "../../src/api/index.ts";
import { parseJson, stringifyJson } from "../../src/kube/json-text.ts";
import { type Call, hangUp } from "../differential/server.ts";
import type { ApiServer } from "../support/api-server.ts";

export interface Side {
  call: Call;
  /** The events of a watch, up to the first that `isLast`. */
  watch(path: string, isLast: (event) => boolean): Promise<any[]>;
}

export function realSide({ request, url, token, caFile }: ApiServer): Side {
  const options = { ca: readFileSync(caFile), headers: { authorization: `Bearer ${token}` } };
  return {
    call: (...args) => request(...args).catch(hangUp),
    watch: async (path, isLast) => eventsIn((await once(get(url + path, options), "response"))[0], isLast),
  };
}

export async function posternSide(kubernetesVersion: string): Promise<Side & { close(): Promise<void> }> {
  const api = await createApiServer({ kubernetesVersion, controllers: false });
  const url = "https://postern.test";
  return {
    async call(method, path, body, headers) {
      const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
      const text = typeof body === "object" ? stringifyJson(body) : (body as string | undefined);
      const response = await api.fetch(url + path, {
        method,
        body: text,
        headers: { "content-type": type, ...headers },
      });
      return {
        status: response.status,
        headers: Object.fromEntries(response.headers),
        body: parseJson(await response.text()),
      };
    },
    watch: async (path, isLast) => eventsIn(Readable.fromWeb((await api.fetch(url + path)).body as any), isLast),
    close: api.close,
  };
}

async function eventsIn(input: Readable, isLast: (event) => boolean) {
  const events = [];
  for await (const line of createInterface({ input })) {
    events.push(parseJson(line));
    if (isLast(events.at(-1))) break;
  }
  input.on("error", () => {}).destroy();
  return events;
}
