import { matchesAnyGlob } from "../../kube/glob.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";

const MOST_REDIRECTS = 5;
const MOST_BYTES = 4 * 2 ** 20;

export interface Call {
  readonly method?: string;
  readonly headers?: { readonly [name: string]: string };
  readonly body?: string;
  readonly signal: AbortSignal;
}

export interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Uint8Array<ArrayBuffer>;
}

/** Why a URL may not be called, if so. An entry without a port allows only the scheme's own. */
export function refusalToCall(allowedHosts: readonly string[], url: string): string | undefined {
  if (!URL.canParse(url) || !/^https?:/i.test(url)) return "expected a URL that starts with https:// or http://";
  const { host } = new URL(url);
  return matchesAnyGlob(allowedHosts, host) ? undefined : `${host} is not among allowedHosts`;
}

/** The one way in which a policy calls out: to a listed host, also after each redirect, for an answer of bounded size. */
export async function fetchAllowed(allowedHosts: readonly string[], url: string, call: Call): Promise<Answer> {
  let target = url;
  let request = call;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const refusal = refusalToCall(allowedHosts, target);
    if (refusal) throw new Error(refusal);
    const response = await fetch(target, { ...request, redirect: "manual" });
    const { status, headers } = response;
    const location = status >= 300 && status < 400 && headers.get("location");
    if (!location) return { status, headers, body: await readAtMost(response.body, MOST_BYTES) };

    await response.body?.cancel();
    const next = new URL(location, target);
    // Credentials are for the origin that they were given for.
    if (next.origin !== new URL(target).origin) request = { ...request, headers: undefined };
    if (status < 307) request = { ...request, method: "GET", body: undefined };
    target = next.href;
  }
  throw new PlainFailure(`the call was redirected more than ${MOST_REDIRECTS} times`);
}

export async function readAtMost(
  stream: ReadableStream<Uint8Array<ArrayBuffer>> | null,
  mostBytes: number,
): Promise<Uint8Array<ArrayBuffer>> {
  let size = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > mostBytes) throw new PlainFailure(`the content is larger than ${mostBytes} bytes`);
      controller.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(stream?.pipeThrough(limiter)).arrayBuffer());
}
