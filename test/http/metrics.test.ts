import { expect, test } from "vitest";
import { createApp } from "../../src/index.ts";
import { reviewOf } from "../../src/testing/index.ts";
import { appWith, post } from "../support/app.ts";
import { configMap } from "../support/objects.ts";

const review = reviewOf(configMap());
const scrape = async (app) => (await (await app.request("/metrics")).text()).split("\n");

test("decisions, hooks, refusals and lookups are counted, and a name stays text", async () => {
  const stats = () => ({ hits: 3, liveReads: 1, failures: 0, ageSeconds: { "v1/Namespace": 2 } });
  const app = await appWith({ cluster: { stats }, plugins: [{ name: 'a"b\nc', validate: ({ deny }) => deny("no") }] });
  await post(app, "/validate", review);
  await post(app, "/mutate", review);
  await post(app, "/mutate", "{");
  expect(await scrape(app)).toEqual(
    expect.arrayContaining([
      'postern_decisions_total{route="validate",outcome="denied"} 1',
      'postern_decisions_total{route="mutate",outcome="allowed"} 1',
      'postern_hooks_total{route="validate",plugin="a\\"b\\nc",outcome="denied"} 1',
      'postern_decision_duration_seconds_bucket{route="mutate",le="+Inf"} 1',
      'postern_refused_calls_total{code="400"} 1',
      'postern_lookups_total{source="cache"} 3',
      'postern_cache_age_seconds{kind="v1/Namespace"} 2',
      "postern_in_flight_requests 0",
    ]),
  );
});

test("series are bounded, and what is past the bound is still counted", async () => {
  const plugins = Array.from({ length: 2100 }, (_, index) => ({ name: `p${index}`, validate() {} }));
  const app = createApp({ clusters: { a: { plugins } }, allowAnonymous: true, metrics: true });
  await post(app, "/clusters/a/validate", review);
  const counters = (await scrape(app)).filter((line) => line.startsWith("postern_hooks_total"));
  expect(counters).toHaveLength(2001);
  expect(counters.at(-1)).toBe(
    'postern_hooks_total{cluster="(other)",route="validate",plugin="(other)",outcome="passed"} 100',
  );
});

test("no event quotes a Secret", async () => {
  const events = [];
  const leaky = { name: "leaky", validate: ({ object }) => Promise.reject(new Error(object.data.k)) };
  const app = await appWith({ plugins: [leaky], observe: (event) => events.push(event) });
  await post(
    app,
    "/validate",
    reviewOf({ apiVersion: "v1", kind: "Secret", metadata: { name: "s" }, data: { k: "aHVzaA==" } }),
  );
  expect(events).toMatchObject([{ outcome: "failed", request: { name: "s" } }, { allowed: false }]);
  expect(JSON.stringify(events)).not.toContain("aHVzaA");
});
