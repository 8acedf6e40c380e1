import type { KubeObject } from "../../kube/objects.ts";
import { type Case, outcomeOfError, type Workbench } from "./cases.ts";
import { runGatorSuite } from "./gator-suite.ts";
import { runKyvernoTest } from "./kyverno-test.ts";

/** Text that may hold a test, so that a fault in it fails the run. */
export const MENTIONS_TEST = /\bkind["']?\s*:\s*["']?(?:Test|Suite)\b|\b(?:test\.gatekeeper\.sh|cli\.kyverno\.io)\//;

/** Kyverno's older tests have no header, and are known by their name. */
export const TEST_FILE_NAME = /(?:^|[/\\])kyverno-test\.ya?ml$/;

/** The cases of one document, or `undefined` if it is no test. One that cannot be read is one failed case. */
export async function runTest(document: Partial<KubeObject>, workbench: Workbench): Promise<Case[] | undefined> {
  const { file } = workbench;
  const group = String(document.apiVersion).split("/")[0];
  // A slip in one part of the header must not switch a test off.
  const signs = [group === "cli.kyverno.io", document.kind === "Test", "results" in document];
  const isKyverno = signs.filter(Boolean).length >= 2 || TEST_FILE_NAME.test(file);
  const isGator = group === "test.gatekeeper.sh" || (document.kind === "Suite" && "tests" in document);
  if (!isKyverno && !isGator) return undefined;
  const run = isKyverno ? runKyvernoTest : runGatorSuite;
  return run(document, workbench).catch((error) => [{ file, name: "reading", ...outcomeOfError(error) }]);
}
