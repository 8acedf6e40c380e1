// One sequence of calls on both servers.

import { stringifyJson } from "../../src/kube/json-text.ts";
import { firstDifference } from "../differential/compare.ts";
import { seededRandom } from "../differential/random.ts";
import { until } from "../support/processes.ts";
import { createClient, type Request, type Subject } from "./client.ts";
import type { Side } from "./side.ts";
import { createSteadier } from "./steady.ts";

export interface Disagreement {
  /** Alike for those that show the same fault. */
  signature: string;
  detail: string;
  /** The calls that led to it, as the server got them. */
  calls: Request[];
}

export type Sequence = Awaited<ReturnType<typeof startSequence>>;

export async function startSequence(sides: Side[], subject: Subject, seed: number) {
  const { seeds, names } = subject;
  const [{ path, object }] = seeds;
  const players = [];
  for (const side of sides) {
    const from = await until(
      "a list",
      async () => (await side.call("GET", `${path}?limit=1`)).body.metadata.resourceVersion,
    );
    players.push({ side, from, client: createClient(subject, seededRandom(seed)), steadier: createSteadier(names) });
  }
  const calls: Request[] = [];
  const codes: number[] = [];
  let disagreement: Disagreement | undefined;

  function compare(what: string, [server, postern], prose = ""): void {
    const found = firstDifference(server, postern, []);
    if (!found || disagreement) return;
    const signature = `${object.kind}, ${what}: ${found.path.replace(/\[\d+\]/g, "[]")}`;
    disagreement = {
      signature,
      detail: `${found.path}: server ${found.want}, Postern ${found.got}\n${prose}`,
      calls: [...calls],
    };
  }

  /** Makes a given call, or else the clients' next. After a disagreement the states may differ, so the sequence is over. */
  async function step(given?: Request): Promise<void> {
    if (disagreement) return;
    const requests = players.map(({ client }) => given ?? client.next());
    const answers = await Promise.all(
      requests.map(({ method, path, body, headers }, at) => sides[at].call(method, path, body, headers)),
    );
    for (const [at, { client }] of players.entries()) client.learn(requests[at], answers[at]);
    calls.push(requests[0]);
    codes.push(answers[0].status);
    const prose = answers.map(({ body, headers }) => body.message ?? headers.warning ?? "").join("\n");
    compare(
      sortOf(requests[0], names),
      players.map(({ steadier }, at) => steadier.answer(answers[at])),
      prose.trim(),
    );
  }

  /** Compares the final state, and all that a watch saw on the way. */
  async function compareHistory(): Promise<void> {
    await step({ method: "GET", path });
    if (disagreement) return;
    const name = `${names[0]}-last`;
    const histories = [];
    for (const { side, from, steadier } of players) {
      const { status, body } = await side.call("POST", path, { ...withoutAllocations(object), metadata: { name } });
      if (status !== 201) throw new Error(`cannot mark the end of a watch: ${body.message}`);
      const isLast = (event) => event.type === "ERROR" || event.object.metadata.name === name;
      const events = await side.watch(`${path}?watch=1&timeoutSeconds=30&resourceVersion=${from}`, isLast);
      // On a slow machine the real server may have forgotten the start by now.
      if (side === sides[0] && events.at(-1)?.object.code === 410) return;
      histories.push(steadier.events(events));
    }
    calls.push({ method: "GET", path: `${path}?watch=1` });
    compare("watch", histories as [unknown, unknown]);
  }

  /** Frees what the objects hold, such as a node port. */
  async function clear(): Promise<void> {
    for (const name of [...names, `${names[0]}-last`]) {
      for (const { call } of sides) {
        const { body } = await call("DELETE", `${path}/${name}`, {
          gracePeriodSeconds: 0,
          propagationPolicy: "Background",
        });
        if (body.metadata?.finalizers) await call("PATCH", `${path}/${name}`, { metadata: { finalizers: null } });
      }
    }
  }

  return { step, compareHistory, clear, outcome: () => ({ calls: calls.length, codes, disagreement }) };
}

export function describeCall({ method, path, headers, body }: Request): string {
  return [method, path, ...Object.values(headers ?? {}), body === undefined ? "" : stringifyJson(body)].join(" ");
}

function sortOf({ method, path, headers }: Request, names: string[]): string {
  const last = path.split("?")[0].split("/").at(-1);
  return [method, headers?.["content-type"]?.split("/")[1], names.includes(last) ? "" : last].filter(Boolean).join(" ");
}

function withoutAllocations(object) {
  return object.kind === "Service" ? { ...object, spec: { ports: [{ port: 80 }] } } : object;
}
