import { resolve } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";

// These drive real programs (kube-apiserver, Deno, Bun, workerd), which .ci/run installs.
const REAL_PROGRAMS = { testTimeout: 120_000, hookTimeout: 180_000 };

const SOURCES: Record<string, string> = {
  postern: "src/index.ts",
  "postern/testing/node": "adapters/testing/index.ts",
};

/** The example's own tests run here as they are, and need no build. */
const exampleOnSources: Plugin = {
  name: "example-on-sources",
  enforce: "pre",
  resolveId: (id, importer) =>
    importer?.includes("/examples/operator/") && id in SOURCES ? resolve(SOURCES[id]) : undefined,
};

export default defineConfig({
  test: {
    projects: [
      {
        plugins: [exampleOnSources],
        test: {
          name: "unit",
          include: ["test/**/*.test.ts", "examples/operator/*.test.ts"],
          exclude: ["test/e2e/**", "test/runtimes/**", "**/node_modules/**"],
          // No test mocks a module, so the files can share what they import.
          isolate: false,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      { test: { name: "runtimes", include: ["test/runtimes/**/*.test.ts"], ...REAL_PROGRAMS } },
      { plugins: [exampleOnSources], test: { name: "e2e", include: ["test/e2e/**/*.test.ts"], ...REAL_PROGRAMS } },
    ],
  },
});
