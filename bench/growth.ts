import { createAdmission } from "postern";
import type { Figure } from "./figure.ts";
import { cpuOfBoth, microseconds } from "./measure.ts";
import { admitting, definitions, OWN_POLICIES, pod, policiesIn, policiesOn } from "./workload.ts";

/** How the cost of one `admit()` grows with its input, and with what is loaded. */
export async function* growth(): AsyncGenerator<Figure> {
  const task = async (resources: object[], containers?: number) =>
    admitting(await createAdmission({ resources }), pod(containers));
  const realistic = policiesIn(OWN_POLICIES);

  yield await compare("100 containers, against 10", 11, await task(realistic, 100), await task(realistic, 10));
  yield await compare(
    "300 matching policies, against 30",
    11,
    await task(policiesOn("pods", 300)),
    await task(policiesOn("pods", 30)),
  );
  yield await compare(
    "1,000 policies that do not match, against none",
    1.05,
    await task(policiesOn("secrets", 1000)),
    await task([]),
  );
  yield await compare("500 unused CRDs, against none", 1.05, await task(definitions(500)), await task([]));
}

export async function compare(
  name: string,
  atMost: number,
  large: () => unknown,
  small: () => unknown,
): Promise<Figure> {
  const [more, less] = await cpuOfBoth(large, small);
  return { name, value: more / less, atMost, unit: "×", detail: `${microseconds(more)} against ${microseconds(less)}` };
}
