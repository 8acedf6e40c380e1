// A setup file: unlike any other module here, importing it has an effect.
import { expect } from "vitest";
import { type ExpectedDenial, matchers } from "./matchers.ts";

declare module "vitest" {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat vitest's own declaration
  interface Matchers<T = any> {
    toBeAdmitted(): T;
    toBeDenied(expected?: ExpectedDenial): T;
  }
}

expect.extend(matchers);
