import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseYaml } from "../../src/yaml/yaml.ts";
import { projectFrom } from "../support/built-package.ts";
import { blocksOf } from "../support/docs.ts";
import { run } from "../support/processes.ts";
import { kubeProgram, program } from "../support/programs.ts";

const BLOCKS = blocksOf("sh", "").filter(({ name }) => name.startsWith("examples/ci/"));
const readYaml = (path): any => parseYaml(readFileSync(path, "utf8"));

let project;

function shell(script) {
  const PATH = [dirname(program("helm")), dirname(kubeProgram("kubectl")), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, npm_config_offline: "true" };
  return run("bash", ["-e", "-c", script], { cwd: project.folder, env });
}

beforeAll(async () => {
  project = await projectFrom("examples/ci", { packed: true });
  mkdirSync(join(project.folder, "node_modules/.bin"));
  symlinkSync(project.bin, join(project.folder, "node_modules/.bin/postern"));
  chmodSync(project.bin, 0o755);
  const prepared = await shell(`
    helm create chart
    git init --initial-branch=main && git add manifests
    git -c user.name=test -c user.email=test@example.com commit --no-gpg-sign --message manifests`);
  expect(prepared).toMatchObject({ code: 0 });
});

afterAll(() => project?.remove());

test.each(BLOCKS)("$name passes", async ({ code: script }) => {
  const { code, stdout, stderr } = await shell(script);
  expect(code, stdout + stderr).toBe(0);
  expect(stderr).not.toContain("postern:");
  expect(stdout).toMatch(/^[1-9]\d* admitted, 0 denied/m);
});

test("the guide shows the example's workflow", () => {
  const [{ code }] = blocksOf("yaml", "# .github/workflows/check.yaml");
  expect(parseYaml(code)).toEqual(readYaml("examples/ci/.github/workflows/check.yaml"));
});

test("a fault in a chart names its template", async () => {
  const { code, stdout } = await shell("helm template web ./chart --set image.tag=latest | npx postern check -");
  expect(code).toBe(1);
  expect(stdout).toContain("✗ Deployment default/web-chart  chart/templates/deployment.yaml\n  error: pin each image");
});

test("the workflow annotates an edit that a cluster would refuse", async () => {
  const step = readYaml("examples/ci/.github/workflows/check.yaml").jobs.manifests.steps.at(-1).run;
  const { code, stdout } = await shell(`
    git clone --quiet . edit && cp -r postern.yaml policies cluster edit && cd edit
    sed -i 's/app: web/app: shop/' manifests/web.yaml
    git -c user.name=test -c user.email=test@example.com commit --quiet --no-gpg-sign --all --message edit
    ${step}`);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^::error file=manifests\/web\.yaml,line=8,.*::Deployment shop\/web from .*: spec\.selector: /,
  );
});

test("the action fetches the base of a shallow clone, and runs none of its inputs", async () => {
  const step = readYaml("action.yml").runs.steps.at(-1).run;
  const { code, stdout } = await shell(`
    git clone --quiet --depth=1 "file://$PWD/edit" shallow && cp -r postern.yaml policies cluster shallow && cd shallow
    export GITHUB_ACTION_PATH=../node_modules/postern BASE=$(git -C .. rev-parse HEAD)
    export PATHS=$'manifests\\npolicies\\n' OPTIONS='--exclude $(exit) --skip-pods'
    ${step}`);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^::error file=manifests\/web\.yaml,line=8,.*spec\.selector: /);
});

test("the pre-commit hook's command passes", async () => {
  const [{ entry, args }] = readYaml(".pre-commit-hooks.yaml");
  const { code, stdout } = await shell(`
    mkdir hook && cp -r postern.yaml policies cluster manifests hook && cd hook
    npx ${entry} ${args.join(" ")}`);
  expect(code, stdout).toBe(0);
});

test("a closed pipe ends the run quietly, with its true exit code", async () => {
  const { stdout, stderr } = await shell(`
    for i in $(seq 1000); do echo '{"apiVersion": "v1", "kind": "ConfigMap"}'; done > many.json
    npx postern check many.json | head -n 1
    echo "\${PIPESTATUS[0]}"`);
  expect(stdout).toBe("✗ ConfigMap\n1\n");
  expect(stderr.replace(/.* objects so far\n/g, "")).toBe("");
});
