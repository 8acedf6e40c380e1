import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { projectFrom } from "../support/built-package.ts";
import { blocksOf } from "../support/docs.ts";
import { run } from "../support/processes.ts";

const CONTRACT = `
import { createAdmission, definePlugin } from "postern";

definePlugin({
  name: "pods",
  match: { kinds: ["v1/Pod"] },
  async mutate({ object, cluster }) {
    object.spec.containers satisfies { name: string }[];
    (await cluster.get("v1/ConfigMap", "settings"))?.data?.key satisfies string | undefined;
    // @ts-expect-error a Pod has no replicas
    object.spec.replicas;
  },
  validate({ object }) {
    // @ts-expect-error a validator cannot change the object, at any depth
    object.spec.containers[0]!.image = "other";
  },
});

definePlugin({
  name: "deletes",
  match: { kinds: ["v1/Pod"], operations: ["DELETE"] },
  // @ts-expect-error a DELETE has no object
  validate: ({ object }) => object.metadata,
});

const result = await (await createAdmission()).admit({ object: {} });
// @ts-expect-error only an allowed result has an object
result.object;
if (!result.allowed) result.status.code satisfies number;
`;

let project;
const inProject = (program, args) => run(resolve("node_modules/.bin", program), args, { cwd: project.folder });

beforeAll(async () => {
  project = await projectFrom("examples/testing", {
    packed: true,
    devDependencies: ["vitest", "@types/node", "@kubernetes/client-node"],
  });
});
afterAll(() => project?.remove());

test("examples/testing passes its tests", async () => {
  const { code, stdout, stderr } = await inProject("vitest", ["run", "--reporter=json"]);
  expect(code, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout).numPassedTests).toBe(4);
});

test("the declarations type the plugin contract, and every example in the manual", async () => {
  const files = [{ name: "contract", code: CONTRACT }, ...blocksOf("ts", "")].map(({ name, code }) => {
    const file = `${name.replace(/\W/g, "-")}.ts`;
    writeFileSync(join(project.folder, file), code);
    return file;
  });
  const flags = "--strict --noEmit --skipLibCheck --allowImportingTsExtensions --module nodenext --types node";
  expect(await inProject("tsc", [...flags.split(" "), ...files, "rules.test.ts"])).toMatchObject({
    code: 0,
    stdout: "",
  });
});
