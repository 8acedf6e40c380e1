import { copy } from "../../../src/kube/json.ts";
import { seededRandom } from "../../differential/random.ts";
import { definitionOf, struct } from "../../support/definitions.ts";
import { createGenerator } from "./generate.ts";
import { CRDS, type createProbe } from "./probe.ts";

/** Draws `count` schemas. Asks about each as a CRD, sound and spoilt, and about values created and updated under it. */
export async function explore(probe: Awaited<ReturnType<typeof createProbe>>, seed: number, count: number) {
  const random = seededRandom(seed);
  const generate = createGenerator(random);
  const group = `seed-${seed}.example.com`;
  const admitsCrd = (root, subresources?) =>
    probe.ask({ root, subresources }, CRDS, { object: definitionOf(root, { subresources }, group) });

  const [fields, earlier] = [{}, {}];
  for (let index = 0; index < count; index++) {
    const [name, schema] = [`f${index}`, generate.schema()];
    const spoilt = struct({ spec: copy(schema) });
    do generate.spoil(spoilt);
    while (random.chance(0.2));
    await admitsCrd(spoilt, random.chance(0.3) ? { status: {} } : undefined);
    if (!(await admitsCrd(struct({ spec: schema })))) continue;
    fields[name] = schema;
    earlier[name] = { spec: { [name]: generate.value(schema) }, status: { [name]: generate.value(schema) } };
  }

  const widgets = await probe.install(group, fields, earlier);
  for (const [name, schema] of Object.entries(fields)) {
    const stored = await widgets.stored(name);
    for (const fieldValidation of ["Strict", "Warn", "Warn", "Ignore"]) {
      const value = generate.value(schema);
      await widgets.create({ schema, value }, { spec: { [name]: value } }, { fieldValidation });
      // What was stored before the schema made it an embedded resource may be unreadable now.
      if (stored.kind === "Status") continue;
      const subResource = random.chance(0.3) ? "status" : undefined;
      const part = subResource ?? "spec";
      const old = stored[part]?.[name];
      const next = random.chance(0.1) ? old : generate.changed(schema, old);
      await widgets.update(
        { schema, part, old, next },
        stored,
        { [part]: { [name]: next } },
        { subResource, fieldValidation },
      );
    }
  }
}
