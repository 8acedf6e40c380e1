import { escapedPath, hostAndPort, isRequestUri, parseUrl, queryPairs, type Url } from "../../../kube/values/url.ts";
import { KeyedMap } from "../../values/maps.ts";
import { scanning, toil } from "../../values/meter.ts";
import { Opaque } from "../../values/opaque.ts";
import type { Value } from "../../values/value.ts";
import type { Library } from "../library.ts";
import { reading } from "../standard/conversions.ts";

type UrlValue = Opaque<Url>;

export function urlLibrary(): Library {
  return {
    "url(string): URL": { run: reading("a URL with a scheme, or an absolute path", readUrl), cost: scanning },
    "isURL(string): bool": reading("a URL", isRequestUri),
    "(URL).getScheme(): string": ({ content }: UrlValue) => content.scheme,
    "(URL).getHost(): string": ({ content }: UrlValue) => content.host,
    "(URL).getHostname(): string": ({ content }: UrlValue) => hostAndPort(reread(content))[0],
    "(URL).getPort(): string": ({ content }: UrlValue) => hostAndPort(reread(content))[1],
    "(URL).getEscapedPath(): string": ({ content }: UrlValue) => escapedPath(reread(content)),
    "(URL).getQuery(): map(string, list(string))": ({ content }: UrlValue) => queryOf(reread(content)),
  };
}

function readUrl(text: string): Value | undefined {
  const url = isRequestUri(text) ? parseUrl(text) : undefined;
  return url && new Opaque("URL", url, (a, b) => spelling(reread(a)) === spelling(reread(b)));
}

/** These functions cost 1, however long the URL is. */
function reread(url: Url): Url {
  toil(8 * (url.opaque.length + url.host.length + url.path.length + (url.query?.length ?? 0) + url.fragment.length));
  return url;
}

function spelling(url: Url): string {
  return JSON.stringify([url.scheme, url.opaque, url.user, url.host, escapedPath(url), url.query, url.fragment]);
}

function queryOf(url: Url): KeyedMap {
  const query = new KeyedMap();
  for (const [name, value] of queryPairs(url)) {
    const values = query.get(name) as string[] | undefined;
    if (values) values.push(value);
    else query.set(name, [value]);
  }
  return query;
}
