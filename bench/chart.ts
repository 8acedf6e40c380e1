import { type Figure, formatValue, isMet } from "./figure.ts";
import type { Curve, Curves } from "./memory.ts";

const WIDTH = 940;
const ROW = 24;
const BARS = { left: 490, width: 280 };
const PLOT = { left: 70, width: 520, height: 150 };
const COLOURS = { met: "#1a7f64", missed: "#c2410c", baseline: "#6b7280", line: "#d1d5db" };

/** Each figure as a share of its target, above the heap as requests pass. */
export function chart(figures: readonly Figure[], curves: Curves | undefined): string {
  const plotTop = (figures.length + 4) * ROW;
  const height = curves ? plotTop + PLOT.height + 2 * ROW : plotTop - 2 * ROW;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12">`,
    "<title>Postern's figures against their targets</title>",
    `<rect width="${WIDTH}" height="${height}" fill="white"/>`,
    text(12, ROW, "Each figure as a share of its target: shorter is better", 'font-weight="bold"'),
    ...figures.flatMap((figure, index) => bar(figure, (index + 2) * ROW)),
    ...(curves ? plot(curves, plotTop) : []),
    "</svg>\n",
  ].join("\n");
}

function bar(figure: Figure, y: number): string[] {
  const { name, value, atMost, unit } = figure;
  const length = Math.round(Math.min(Math.max(value / atMost, 0.004), 1) * BARS.width);
  const box = (width: number, fill: string) =>
    `<rect x="${BARS.left}" y="${y - 12}" width="${width}" height="15" fill="${fill}"/>`;
  return [
    text(12, y, name),
    box(BARS.width, COLOURS.line),
    box(length, isMet(figure) ? COLOURS.met : COLOURS.missed),
    text(BARS.left + BARS.width + 10, y, `${formatValue(value, unit)} (target ${formatValue(atMost, unit)})`),
  ];
}

function plot({ postern, baseline }: Curves, top: number): string[] {
  const points = [...postern, ...baseline];
  const mostRequests = Math.max(...points.map(([requests]) => requests));
  const mostMb = Math.ceil(Math.max(...points.map(([, mb]) => mb)) / 4) * 4;
  const x = (requests: number) => Math.round(PLOT.left + (requests / mostRequests) * PLOT.width);
  const y = (mb: number) => Math.round(top + (1 - mb / mostMb) * PLOT.height);
  const line = (curve: Curve, colour: string) =>
    `<polyline points="${curve.map(([requests, mb]) => `${x(requests)},${y(mb)}`).join(" ")}" fill="none" stroke="${colour}" stroke-width="2"/>`;
  const series = (curve: Curve, colour: string, label: string) => [
    line(curve, colour),
    text(x(mostRequests) + 8, y(curve.at(-1)?.[1] ?? 0) + 4, label, `fill="${colour}"`),
  ];
  return [
    text(12, top - ROW, "Heap after garbage collection, as requests pass", 'font-weight="bold"'),
    ...[0, mostMb / 2, mostMb].flatMap((mb) => [
      line(
        [
          [0, mb],
          [mostRequests, mb],
        ],
        COLOURS.line,
      ),
      text(PLOT.left - 8, y(mb) + 4, `${mb} MB`, 'text-anchor="end"'),
    ]),
    ...[0, mostRequests / 2, mostRequests].map((requests) =>
      text(x(requests), y(0) + 18, requests.toLocaleString("en"), 'text-anchor="middle"'),
    ),
    ...series(baseline, COLOURS.baseline, "The OpenAPI alone"),
    ...series(postern, COLOURS.met, "All of Postern, 30 policies"),
  ];
}

function text(x: number, y: number, content: string, attributes = ""): string {
  return `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${content}</text>`;
}
