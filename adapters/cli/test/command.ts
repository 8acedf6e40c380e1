import { summaryOf, TEST_FORMATS } from "../../../src/judge/tests/report.ts";
import { defineCommand } from "../command.ts";
import { openProject, PROJECT_OPTIONS } from "../project.ts";
import { paletteFor } from "../terminal.ts";
import { runTestsIn } from "./files.ts";

export const command = defineCommand({
  description:
    "Runs the policy tests in files and folders: Kyverno's Test and gator's Suite. A Test that lists no policies " +
    "is about those of postern.yaml, and its plugins.\n\n" +
    "Exits with 0 if all pass, 1 if any fails or is unsupported, and 2 if it could not run, or found no test.",
  operands: "[PATH...]",
  options: {
    ...PROJECT_OPTIONS,
    "kubernetes-version": { value: "VERSION", help: "Such as 1.34; the newest unless the configuration names one" },
    output: { value: "FORMAT", short: "o", choices: ["text", "json", "junit"], help: "The report's format" },
  },
  examples: [
    { about: "Run every test below this folder", command: "postern test" },
    { about: "Write a report for CI", command: "postern test --output junit policies/ > tests.xml" },
  ],
  async run(flags, operands, io) {
    const paths = operands.length > 0 ? operands : ["."];
    const project = await openProject({ ...flags, kubernetesVersion: flags["kubernetes-version"] }, io.cwd);
    const report = await runTestsIn(paths, project);
    const { passed, failed, unsupported, skipped } = summaryOf(report.cases);
    if (passed + failed + unsupported === 0) {
      throw new Error(skipped > 0 ? "every test is skipped" : `found no Test or Suite in ${paths.join(", ")}`);
    }
    io.stdout.write(TEST_FORMATS[flags.output ?? "text"](report, paletteFor(io.stdout, io.env)));
    return failed + unsupported > 0 ? 1 : 0;
  },
});
