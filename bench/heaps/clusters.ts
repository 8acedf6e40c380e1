// Prints the heap that 1,000 loaded clusters on one set of policies add to the first.
import { createApp } from "postern";
import { heapMb } from "../measure.ts";
import { OWN_POLICIES, pod, policiesIn, post, reviewOf } from "../workload.ts";

const defaults = { resources: policiesIn(OWN_POLICIES) };

async function loaded(count: number) {
  const names = Array.from({ length: count }, (_, index) => `cluster-${index}`);
  const clusters = Object.fromEntries(
    names.map((name) => [name, { callers: { tokens: [`the-callers-token-of-${name}`] } }]),
  );
  const app = createApp({ clusters, defaults });
  for (const name of names) {
    for (const route of ["mutate", "validate"]) {
      const headers = { authorization: `Bearer the-callers-token-of-${name}` };
      const response = await app.fetch(post(`/clusters/${name}/${route}`, reviewOf(pod()), headers));
      if (!response.ok) throw new Error(await response.text());
    }
  }
  return app;
}

const apps = [await loaded(1)];
const before = heapMb();
apps.push(await loaded(1000));
await new Promise(setImmediate);
console.log(heapMb() - before);
Object.assign(globalThis, { apps });
