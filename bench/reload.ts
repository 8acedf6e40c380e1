import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createAdmission } from "postern";
import { isUnchanged, listFiles } from "../adapters/cli/project/listing.ts";
import { ResourceFiles } from "../adapters/cli/project/resources.ts";
import { stringifyYaml } from "../src/yaml/write.ts";
import type { Figure } from "./figure.ts";
import { cpuOfBoth, microseconds } from "./measure.ts";
import { definitions, policiesOn } from "./workload.ts";

/** What `serve` does once its poll has seen one policy's file change, with each CRD in a file of its own. */
export async function* reload(scratch: string): AsyncGenerator<Figure> {
  const [more, less] = await cpuOfBoth(await reloading(scratch, 500), await reloading(scratch, 0));
  const detail = `${microseconds(more)} against ${microseconds(less)}`;
  yield { name: "A reload beside 500 CRDs, against beside none", value: more / less, atMost: 2, unit: "×", detail };
}

async function reloading(scratch: string, count: number): Promise<() => Promise<void>> {
  const cwd = join(scratch, `reload-${count}`);
  mkdirSync(join(cwd, "crds"), { recursive: true });
  for (const crd of definitions(count)) writeFileSync(join(cwd, `crds/${crd.metadata.name}.yaml`), stringifyYaml(crd));
  const text = policiesOn("pods", 1).map(stringifyYaml).join("---\n");
  const crds = listFiles("crds", cwd);
  // Two versions of the policy take turns, so that writing them is not measured.
  const listings = ["one", "other"].map((version) => {
    writeFileSync(join(cwd, version), text.replace("contains('", `contains('${version}`));
    return new Map(Object.entries({ crds, policy: listFiles(version, cwd) }));
  });

  const files = new ResourceFiles(cwd);
  const admission = await createAdmission({ resources: files.read(["crds"]) });
  return async () => {
    files.refresh(listings.reverse()[0]);
    const resources = files.read(["crds", "policy"]);
    if (files.opened.length !== 1 || !files.opened.every(isUnchanged)) throw new Error("expected one changed file");
    await admission.update(resources);
  };
}
