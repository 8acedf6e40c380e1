import type { ReaderStats } from "../cluster/reader.ts";
import type { Observer } from "../pipeline/events.ts";
import { type Family, Histogram, type Labels, render } from "./prometheus.ts";

// Labels come from the configuration alone, but clusters times policies can still be many.
const MOST_SERIES = 2000;
const OVERFLOW = "(other)";

/** The outcomes and durations of one route or hook. */
class Tally {
  readonly labels: Labels;
  readonly outcomes: Record<string, number> = {};
  readonly durations = new Histogram();

  constructor(labels: Labels) {
    this.labels = labels;
  }

  count(outcome: string, seconds: number): void {
    this.outcomes[outcome] = (this.outcomes[outcome] ?? 0) + 1;
    this.durations.observe(seconds);
  }
}

/** Tallies by up to three label values, found without building a key. */
class Tallies {
  readonly #tree = new Map<string, Map<string, Map<string, Tally>>>();
  readonly #all: Tally[] = [];

  of(route: string, cluster: string, plugin: string): Tally {
    const known = this.#tree.get(route)?.get(cluster)?.get(plugin);
    if (known) return known;
    if (this.#all.length >= MOST_SERIES && cluster !== OVERFLOW) return this.of(route, OVERFLOW, plugin && OVERFLOW);
    const tally = new Tally({ cluster, route, plugin });
    const clusters = this.#tree.get(route) ?? new Map<string, Map<string, Tally>>();
    this.#tree.set(route, clusters.set(cluster, (clusters.get(cluster) ?? new Map()).set(plugin, tally)));
    this.#all.push(tally);
    return tally;
  }

  families(stem: string, what: string): Family[] {
    const outcomes = this.#all.flatMap(({ labels, outcomes }) =>
      Object.entries(outcomes).map(([outcome, count]) => [{ ...labels, outcome }, count] as const),
    );
    const durations = this.#all.map(({ labels, durations }) => [labels, durations] as const);
    return [
      { name: `${stem}s_total`, type: "counter", help: `${what}, by outcome.`, series: outcomes },
      {
        name: `${stem}_duration_seconds`,
        type: "histogram",
        help: `${what}, by the time they took.`,
        series: durations,
      },
    ];
  }
}

export class Metrics {
  readonly #decisions = new Tallies();
  readonly #hooks = new Tallies();
  readonly #refusals = new Map<number, number>();
  readonly #sources: (() => readonly Family[])[] = [];

  /** Counts the events of one cluster, and passes them on. */
  observer(cluster: string): Observer {
    return (event) => {
      if (event.type === "hook") {
        this.#hooks.of(event.phase, cluster, event.actor.name).count(event.outcome, event.seconds);
      } else if (event.type === "decision") {
        this.#decisions.of(event.route, cluster, "").count(event.allowed ? "allowed" : "denied", event.seconds);
      }
    };
  }

  countRefusal(code: number): void {
    this.#refusals.set(code, (this.#refusals.get(code) ?? 0) + 1);
  }

  /** Adds metrics that are read at each scrape. */
  add(source: () => readonly Family[]): void {
    this.#sources.push(source);
  }

  toResponse(): Response {
    const text = render([
      ...this.#decisions.families("postern_decision", "Requests that got a verdict"),
      ...this.#hooks.families("postern_hook", "Runs of a policy or plugin"),
      {
        name: "postern_refused_calls_total",
        type: "counter",
        help: "Calls that got no verdict, by HTTP status.",
        series: [...this.#refusals].map(([code, count]) => [{ code: String(code) }, count]),
      },
      ...this.#sources.flatMap((source) => source()),
    ]);
    return new Response(text, { headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" } });
  }
}

export function gauge(name: string, help: string, value: number): Family {
  return { name, help, type: "gauge", series: [[{}, value]] };
}

export function lookupFamilies(readers: readonly (readonly [cluster: string, stats: ReaderStats])[]): Family[] {
  return [
    {
      name: "postern_lookups_total",
      type: "counter",
      help: "Reads of other objects, by where the answer came from.",
      series: readers.flatMap(([cluster, { hits, liveReads }]) => [
        [{ cluster, source: "cache" }, hits] as const,
        [{ cluster, source: "live" }, liveReads] as const,
      ]),
    },
    {
      name: "postern_lookup_failures_total",
      type: "counter",
      help: "Reads of the API server that failed.",
      series: readers.map(([cluster, { failures }]) => [{ cluster }, failures]),
    },
    {
      name: "postern_cache_age_seconds",
      type: "gauge",
      help: "Time since the API server last showed that a watched kind is current.",
      series: readers.flatMap(([cluster, { ageSeconds }]) =>
        Object.entries(ageSeconds).map(([kind, seconds]) => [{ cluster, kind }, seconds] as const),
      ),
    },
  ];
}
