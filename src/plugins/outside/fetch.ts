import { matchesAnyGlob } from "../../kube/glob.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";

const MOST_REDIRECTS = 5;
const MOST_BYTES = 4 * 2 ** 20;

/** A guard forbade the call. Its words may quote the URL, which a policy may have built from a Secret. */
export class RefusedCall extends Error {}

export interface Call {
  readonly method?: string;
  readonly headers?: { readonly [name: string]: string };
  readonly body?: string;
  readonly signal: AbortSignal;
}

/** Gives why a URL may not be called, if so. */
export type UrlGuard = (url: string) => string | undefined;

export interface Answer {
  /** Where it came from, after any redirects. */
  readonly url: string;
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

/** The one way in which a rule calls out: where `guard` lets it, also after each redirect, for an answer of bounded size. */
export async function fetchIf(guard: UrlGuard, url: string, call: Call): Promise<Answer> {
  let target = url;
  let request = call;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const refusal = guard(target);
    if (refusal) throw new RefusedCall(refusal);
    const response = await fetch(target, { ...request, redirect: "manual" });
    const { status, headers } = response;
    const location = status >= 300 && status < 400 && headers.get("location");
    if (!location) return { url: target, status, headers, body: await readAtMost(response.body, MOST_BYTES) };

    await response.body?.cancel();
    const next = new URL(location, target);
    // Credentials are for the origin that they were given for.
    if (next.origin !== new URL(target).origin) request = { ...request, headers: acceptOnly(request) };
    if (status < 307) request = { ...request, method: "GET", body: undefined };
    target = next.href;
  }
  throw new PlainFailure(`the call was redirected more than ${MOST_REDIRECTS} times`);
}

function acceptOnly({ headers }: Call): Call["headers"] {
  return headers?.accept ? { accept: headers.accept } : undefined;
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
