import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { postern } from "../support/cli.ts";

test.each([
  { name: "koordinator", shows: "kubernetes.io/batch-cpu", refusal: "whole CPUs" },
  { name: "fluid", shows: "fluid-fuse-0", refusal: 'Dataset "videos", which is not bound' },
  { name: "cluster-api", flags: ["--old", "stored.yaml"], shows: "payments", refusal: "backend.docker.customImage" },
  { name: "config-policy", shows: "fromConfigMap", refusal: 'did you mean "replicas"?' },
])("examples/integrations/$name", async ({ name, flags = [], shows, refusal }) => {
  const cwd = fileURLToPath(new URL(`../../examples/integrations/${name}`, import.meta.url));
  const check = (...args) => postern(["check", ...flags, ...args], { cwd });

  expect(await check("--print", "admitted.yaml")).toMatchObject({ code: 0, stdout: expect.stringContaining(shows) });
  expect(await check("refused.yaml")).toMatchObject({ code: 1, stdout: expect.stringContaining(refusal) });
});
