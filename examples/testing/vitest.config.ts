import { defineConfig } from "vitest/config";

export default defineConfig({ test: { setupFiles: ["postern/testing/vitest"] } });
