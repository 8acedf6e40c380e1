import type { Library } from "../../../cel/libraries/library.ts";
import { toPlainJson } from "../../../cel/patches.ts";
import { awaited } from "../../../cel/replay.ts";
import { CelError, type Value } from "../../../cel/values/value.ts";
import { isObject, type Json } from "../../../kube/json.ts";
import { parseJson, stringifyJson } from "../../../kube/json-text.ts";
import { type Call, fetchIf, refusalToCall } from "../../outside/fetch.ts";
import { type Host, inBothCases, waiting } from "./host.ts";

export const NO_OWN_CA =
  "cannot trust a CA of its own: call http.Get() or http.Post(), and give the process the CA in NODE_EXTRA_CA_CERTS";

export function httpLibrary(): Library {
  const get = waiting((host: Host, url: string, headers: Value) => call(host, "GET", url, null, headers));
  const post = waiting((host: Host, url: string, body: Value, headers: Value) =>
    call(host, "POST", url, body, headers),
  );
  return inBothCases({
    // Declared only so that the load can refuse it in so many words.
    "http.Client(string): HttpClient": () => new CelError(NO_OWN_CA),
    "(HttpClient).Get(string): dyn": {},
    "(HttpClient).Get(string, map(string, string)): dyn": {},
    "(HttpClient).Post(string, dyn): dyn": {},
    "(HttpClient).Post(string, dyn, map(string, string)): dyn": {},
    "http.Get(string): dyn": get,
    "http.Get(string, map(string, string)): dyn": get,
    "http.Post(string, dyn): dyn": post,
    "http.Post(string, dyn, map(string, string)): dyn": post,
  });
}

function call({ context }: Host, method: string, url: string, data: Value, headerMap: Value): Value {
  const json = toPlainJson(data);
  if (json instanceof CelError) return json;
  const headers = (toPlainJson(headerMap) ?? undefined) as Call["headers"] | CelError;
  if (headers instanceof CelError) return headers;
  const body = method === "POST" ? stringifyJson(json) : undefined;

  return awaited(stringifyJson([method, url, body, headers]), async () => {
    const { standIns, allowedHosts, signal } = context;
    if (standIns) {
      const response = standIns.responses?.find((each) => each.url === url && (each.method ?? method) === method);
      if (!response) throw new Error(`no response is given for ${method} ${url}`);
      return withStatus(response.body, response.status);
    }
    const answer = await fetchIf((target) => refusalToCall(allowedHosts, target), url, {
      method,
      headers,
      body,
      signal,
    });
    return withStatus(jsonOrNull(new TextDecoder().decode(answer.body)), answer.status);
  });
}

/** No status is an error: the policy reads `statusCode`. */
function withStatus(body: Json, statusCode: number): Value {
  return (isObject(body) ? { ...body, statusCode } : { body, statusCode }) as Value;
}

function jsonOrNull(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return null;
  }
}
