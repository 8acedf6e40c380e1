// Prints the heap that 500 loaded but unused CRDs take, their parsed manifests included.
import { createAdmission } from "postern";
import { heapMb } from "../measure.ts";
import { admitting, definitions, pod } from "../workload.ts";

async function loaded(count: number) {
  const admission = await createAdmission({ resources: JSON.parse(JSON.stringify(definitions(count))) });
  await admitting(admission, pod())();
  return admission;
}

const admissions = [await loaded(1)];
const before = heapMb();
admissions.push(await loaded(500));
console.log(heapMb() - before);
Object.assign(globalThis, { admissions });
