// The service worker. It keeps one build's files, and serves them with or without a network.

/** Set by the build. */
declare const SITE: { readonly version: string; readonly files: readonly string[] };
declare const clients: { claim(): Promise<void> };
declare const registration: { readonly scope: string };

interface WorkerEvent extends Event {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// Other sites may share the origin, and with it the caches.
const PREFIX = `postern ${registration.scope} `;
const CACHE = PREFIX + SITE.version;

async function fill(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(SITE.files.map((file) => new Request(file, { cache: "no-cache" })));
}

async function takeOver(): Promise<void> {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const url = request.url.replace(/index\.html(?=$|[?#])/, "");
  return (await caches.match(url, { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);
}

function on(type: string, listener: (event: WorkerEvent) => void): void {
  addEventListener(type, listener as EventListener);
}

on("install", (event) => event.waitUntil(fill()));
on("activate", (event) => event.waitUntil(takeOver()));
on("fetch", (event) => event.respondWith(answer(event.request)));
