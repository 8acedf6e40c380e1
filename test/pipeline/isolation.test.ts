import { expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { copy, deepFreeze } from "../../src/kube/json.ts";
import { readManifests } from "../differential/seeds.ts";

const manifests = readManifests().map(deepFreeze);
const resources = manifests.filter(({ kind }) => /^(LimitRange|\w+Class|ServiceAccount)$/.test(kind));
const fixed = { now: () => new Date(0), random: () => 0.5 };
const admission = await createAdmission({ resources, inTree: { enable: ["ServiceAccount"] }, ...fixed });

/** Throws on anything frozen, as all that is sent or looked up is. */
function empty(value) {
  if (typeof value !== "object" || value === null) return;
  for (const key of Object.keys(value)) {
    empty(value[key]);
    value[key] = "emptied";
  }
  value.added = true;
}

test.each(["CREATE", "UPDATE", "DELETE"])(
  "a result of %s shares nothing with its request or the next",
  async (operation) => {
    let admitted = 0;
    for (const object of manifests) {
      const request = { operation, object, oldObject: object };
      const result = await admission.admit(request);
      if (!result.allowed) continue;
      admitted++;
      const first = copy(result.object);
      empty(result.object);
      expect((await admission.admit(request)).object).toEqual(first);
    }
    expect(admitted).toBeGreaterThan(manifests.length / 2);
  },
);
