import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shippedPack } from "../../scripts/shipped-pack.ts";
import { KUBERNETES_RELEASES, type Minor } from "../support/programs.ts";

test.each(Object.keys(KUBERNETES_RELEASES) as Minor[])(
  "a real server gives the pack for %s byte for byte",
  async (version) => {
    expect(await shippedPack(version)).toBe(
      readFileSync(new URL(`../../schemas/${version}.ts`, import.meta.url), "utf8"),
    );
  },
  240_000,
);
