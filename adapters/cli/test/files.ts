import { statSync } from "node:fs";
import { dirname, isAbsolute, join, normalize, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { type Case, outcomeOfError, type Workbench } from "../../../src/judge/tests/cases.ts";
import { Coverage, rulesOf } from "../../../src/judge/tests/coverage.ts";
import type { TestReport } from "../../../src/judge/tests/report.ts";
import { MENTIONS_TEST, runTest, TEST_FILE_NAME } from "../../../src/judge/tests/run.ts";
import { isObject, type Json } from "../../../src/kube/json.ts";
import type { KubeObject } from "../../../src/kube/objects.ts";
import { messageOf } from "../../../src/kube/status.ts";
import { parseYamlDocuments } from "../../../src/yaml/yaml.ts";
import { placeOfResource, ResourceFiles, readText } from "../project/resources.ts";
import type { Project } from "../project.ts";

const MENTIONS_RULES = /\bvalidations["']?\s*:/;

/** Throws if a path cannot be read, or names a file that holds no test. */
export async function runTestsIn(paths: readonly string[], project: Project): Promise<TestReport> {
  const { cwd } = project;
  const files = new ResourceFiles(cwd);
  const options = await project.options(undefined, files);
  const coverage = new Coverage();
  const cases: Case[] = [];

  const workbenchFor = (file: string): Workbench => {
    const beside = (path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));
    return {
      file,
      objects: (path) => files.read([beside(path)]) as KubeObject[],
      document: (path) => firstDocument(beside(path), cwd),
      placeOf: placeOfResource,
      project: options,
      coverage,
    };
  };

  for (const file of new Set(paths.flatMap((path) => yamlFilesAt(path, cwd)))) {
    const text = readText(file, cwd);
    const isMeant = paths.some((path) => normalize(path) === file) || TEST_FILE_NAME.test(file);
    const own = isMeant || MENTIONS_TEST.test(text) ? await casesIn(text, workbenchFor(file)) : [];
    if (isMeant && own.length === 0) throw new Error(`${file} holds no Test or Suite`);
    for (const each of own) cases.push(each);
    if (own.length === 0 && MENTIONS_RULES.test(text)) noteRules(file, files, coverage);
  }
  return { cases, untested: coverage.unproven() };
}

/** Hidden folders are searched too: Kyverno keeps its tests in `.kyverno-test`. */
function yamlFilesAt(path: string, cwd: string): string[] {
  const folder = resolve(cwd, path);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [normalize(path)];
  const ignore = ["**/.git/**", "**/node_modules/**"];
  const found = globSync("**/*.{yaml,yml}", { cwd: folder, dot: true, ignore });
  return found.sort().map((name) => join(path, name));
}

async function casesIn(text: string, workbench: Workbench): Promise<Case[]> {
  const cases: Case[][] = [];
  try {
    for (const document of parseYamlDocuments(text).filter(isObject))
      cases.push((await runTest(document, workbench)) ?? []);
  } catch (error) {
    cases.push([{ file: workbench.file, name: "reading", ...outcomeOfError(error) }]);
  }
  return cases.flat();
}

/** So that a policy which no test loads is listed too. */
function noteRules(file: string, files: ResourceFiles, coverage: Coverage): void {
  try {
    for (const resource of files.read([file]) as KubeObject[]) {
      for (const rule of rulesOf(resource, (field) => placeOfResource(resource, field))) coverage.add(rule);
    }
  } catch {
    // It is a template, or other data. A test that names it will say what is wrong with it.
  }
}

function firstDocument(file: string, cwd: string): Json {
  const text = readText(file, cwd);
  try {
    return parseYamlDocuments(text)[0] ?? {};
  } catch (cause) {
    throw new Error(`${file}: ${messageOf(cause)}`, { cause });
  }
}
