// Prints the heap that 1,000 API servers leave behind. Each ran a Deployment, and had a watch open when it was closed.
import { createApiServer } from "postern/api";
import { heapMb } from "../measure.ts";

const labels = { app: "web" };
const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "images.example/web:1" }] } };
const spec = { selector: { matchLabels: labels }, template };
const resources = [{ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec }];

async function makeAndClose(count: number): Promise<void> {
  for (let made = 0; made < count; made++) {
    const api = await createApiServer({ resources, workloads: true });
    const watch = await api.fetch("https://cluster/api/v1/pods?watch=1&allowWatchBookmarks=true&timeoutSeconds=300");
    await api.close();
    if (!(await watch.text()).includes('"Running"')) throw new Error("no Pod ran");
  }
  await new Promise(setImmediate);
}

// One loads the modules and the pack. The first thousand also have the engine compile the code that they run.
await makeAndClose(1);
const growth = [];
for (const _round of ["first", "second"]) {
  const before = heapMb();
  await makeAndClose(1000);
  growth.push(heapMb() - before);
}
if (process.getActiveResourcesInfo().includes("Timeout")) throw new Error("a closed API server left a timer");
console.log(JSON.stringify(growth));
