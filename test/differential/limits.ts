import type { Answer } from "./compare.ts";

/** Refusals that come from a cluster's state, or that Postern gives in another form on purpose. They fail no run. */
const LIMITS: [string, RegExp][] = [
  ["address and port allocation", /already allocated|duplicate nodePort/],
  ["admin access to devices, which Postern checks after the claim's own rules", /admin access to devices requires/],
  ["a panic in the server", /the server hung up|request caused apiserver to panic/],
  ["a 500 for a Binding's bad target, where Postern answers 422", /^\[?target\.(kind|name): /],
  ["a misspelling in 1.31's paths", /spec\.matchResouces/],
  ["objects in storage", /already exists$|the object has been modified/],
];

export function knownLimit(server: Answer): string | undefined {
  return server.allowed ? undefined : LIMITS.find(([, pattern]) => pattern.test(server.status.message))?.[0];
}
