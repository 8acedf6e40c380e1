const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip"];

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1|\[::1\])$/.test(host);
}

/** For a server on loopback: false for a call that shows it came through a proxy, or under a web page's own name. */
export function isLocalCall({ url, headers }: Request): boolean {
  return isLoopback(new URL(url).hostname) && !PROXY_HEADERS.some((name) => headers.has(name));
}
