import { defineConfig } from "vitest/config";

// These drive real programs (kube-apiserver, Deno, Bun, workerd), which .ci/run installs.
const REAL_PROGRAMS = { testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**", "test/runtimes/**", "**/node_modules/**"],
          // No test mocks a module, so the files can share what they import.
          isolate: false,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      { test: { name: "runtimes", include: ["test/runtimes/**/*.test.ts"], ...REAL_PROGRAMS } },
      { test: { name: "e2e", include: ["test/e2e/**/*.test.ts"], ...REAL_PROGRAMS } },
    ],
  },
});
