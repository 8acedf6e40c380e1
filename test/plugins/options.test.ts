import { expect, test } from "vitest";
import { clusterApi, configPolicy, fluid, immutable, koordinator, podSecurity } from "../../src/plugins/index.ts";

test.each([
  [podSecurity, undefined, 'plugin "pod-security": options.level: is required'],
  [podSecurity, { level: "strict" }, "options.level: expected one of privileged, baseline, restricted"],
  [podSecurity, { level: "baseline", version: "1.34" }, 'options.version: expected "latest" or'],
  [koordinator, { profile: "a" }, "options.profile: unknown key: there are none"],
  [fluid, { nativeSidecars: true }, 'options.nativeSidecars: unknown key (did you mean "nativeSidecar"?)'],
  [fluid, "native", "options: expected keys and values"],
  [clusterApi, { machineTemplates: [{ kind: "Widget" }] }, 'options.machineTemplates[0].kind: "Widget" is no kind'],
  [
    configPolicy,
    { embedded: [{ kind: "a.example/v1/B", paths: [] }] },
    "options.embedded[0].paths: expected at least one",
  ],
  [immutable, { kinds: ["v1/Secret"], paths: ["data..x"] }, "options.paths[0]: expected a path"],
])("refuses $1", (factory, options, message) => {
  expect(() => factory(options)).toThrow(message);
});
