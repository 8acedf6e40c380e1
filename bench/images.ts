import { createAdmission, createApp } from "postern";
import { verifyImages } from "postern/plugins";
import { reviewOf } from "postern/testing";
import { keyPair, startRegistry } from "../test/plugins/images/registry.ts";
import type { Figure } from "./figure.ts";
import { compare } from "./growth.ts";
import { pod } from "./workload.ts";

/** What a signature that was verified before adds to a call. */
export async function* images(): AsyncGenerator<Figure> {
  const [registry, key] = [await startRegistry(), keyPair()];
  const digest = registry.push("shop/web");
  registry.sign("bundle", "shop/web", digest, key);
  const object = pod();
  for (const container of object.spec.containers) container.image = `${registry.host}/shop/web:1@${digest}`;
  object.spec.initContainers = undefined;
  const body = JSON.stringify(reviewOf(object));

  const validating = async (plugins: ReturnType<typeof verifyImages>[]): Promise<() => Promise<void>> => {
    const app = createApp(await createAdmission({ plugins }));
    return async () => {
      const answer = await app.request("/validate", {
        method: "POST",
        body,
        headers: { "content-length": `${body.length}` },
      });
      if (!(await answer.text()).includes('"allowed":true')) throw new Error("the signed Pod was refused");
    };
  };
  const verifying = await validating([
    verifyImages({ rules: [{ images: [`${registry.host}/*`], publicKeys: [key.pem] }] }),
  ]);
  await verifying();
  registry.close();
  yield await compare("/validate with a cached verification, against without", 1.5, verifying, await validating([]));
}
