import { PACKS } from "../../schemas/shipped.ts";
import { messageOf } from "../../src/kube/status.ts";
import type { Answer, Greeting, Question, Services } from "../protocol.ts";
import { complete } from "./complete.ts";
import { judge } from "./judge.ts";
import { writeTest } from "./test-file.ts";

const SERVICES: Services = { judge, complete, writeTest };

// A static host gives a worker no security policy, and nothing that is typed may leave the browser.
globalThis.fetch = () => Promise.reject(new Error("the playground calls no host"));

async function answer({ service, args }: Question): Promise<Answer> {
  try {
    return { value: await Reflect.apply(SERVICES[service], undefined, args) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

addEventListener("message", async ({ data }: MessageEvent<Question>) => postMessage(await answer(data)));
postMessage({ releases: Object.keys(PACKS) } satisfies Greeting);
