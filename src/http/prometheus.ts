export type Labels = { readonly [name: string]: string };

/** One metric, with all of its series. */
export interface Family {
  readonly name: string;
  readonly help: string;
  readonly type: "counter" | "gauge" | "histogram";
  readonly series: Iterable<readonly [Labels, number | Histogram]>;
}

const BOUNDS_SECONDS = [0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10];

export class Histogram {
  /** One for each bound, and the last for what is above them all. */
  readonly counts: number[] = new Array(BOUNDS_SECONDS.length + 1).fill(0);
  sum = 0;

  observe(seconds: number): void {
    let bucket = 0;
    while (seconds > (BOUNDS_SECONDS[bucket] ?? Number.POSITIVE_INFINITY)) bucket++;
    this.counts[bucket] = (this.counts[bucket] ?? 0) + 1;
    this.sum += seconds;
  }
}

/** Prometheus' text format. */
export function render(families: readonly Family[]): string {
  const lines = families.flatMap(({ name, help, type, series }) => [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${type}`,
    ...[...series].flatMap(([labels, value]) =>
      typeof value === "number" ? [sample(name, labels, value)] : histogramSamples(name, labels, value),
    ),
  ]);
  return `${lines.join("\n")}\n`;
}

function histogramSamples(name: string, labels: Labels, { counts, sum }: Histogram): string[] {
  let total = 0;
  const buckets = counts.map((count, index) =>
    sample(`${name}_bucket`, { ...labels, le: String(BOUNDS_SECONDS[index] ?? "+Inf") }, (total += count)),
  );
  return [...buckets, sample(`${name}_sum`, labels, sum), sample(`${name}_count`, labels, total)];
}

function sample(name: string, labels: Labels, value: number): string {
  const pairs = Object.entries(labels)
    .filter(([, text]) => text !== "")
    .map(([label, text]) => `${label}="${text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`);
  return `${name}${pairs.length > 0 ? `{${pairs.join(",")}}` : ""} ${value === Number.POSITIVE_INFINITY ? "+Inf" : value}`;
}
