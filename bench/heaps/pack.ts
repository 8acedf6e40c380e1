// Prints the heap that the pack for 1.34 takes, with its source text and with every kind unpacked.
import { createSchemas } from "../../src/schema/catalog.ts";
import { heapMb } from "../measure.ts";

// Node's first import of a package loads code that is no part of the pack.
await import("postern/schemas/1.31");
const before = heapMb();
const { default: pack } = await import("postern/schemas/1.34");
const roots = createSchemas(pack)
  .all()
  .map(({ root }) => root);
console.log(heapMb() - before);
Object.assign(globalThis, { roots });
