import { fileURLToPath } from "node:url";
import { parseYamlDocuments } from "../../src/yaml/yaml.ts";
import { run } from "./processes.ts";
import { program } from "./programs.ts";

const CHART = fileURLToPath(new URL("../../deploy/chart", import.meta.url));

/** Runs helm in the namespace "postern". Resolves to standard output, and rejects with standard error. */
export async function helm(
  args: string[],
  { values = undefined as object | undefined, kubeconfig = "/dev/null" } = {},
) {
  const flags = ["--namespace=postern", `--kubeconfig=${kubeconfig}`, ...(values ? ["--values=-"] : [])];
  const { code, stdout, stderr } = await run(program("helm"), [...args, ...flags], { input: JSON.stringify(values) });
  if (code !== 0) throw new Error(`helm ${args[0]}: ${stderr}`);
  return stdout;
}

/** Installs or upgrades the release "postern". */
export function installChart({ kubeconfig }: { kubeconfig: string }, values: object, ...flags: string[]) {
  return helm(["upgrade", "--install", "--create-namespace", "postern", CHART, ...flags], { values, kubeconfig });
}

export async function renderChart(values: object): Promise<any[]> {
  return parseYamlDocuments(await helm(["template", "postern", CHART], { values }));
}

export function environmentOf(deployment): Record<string, string> {
  return Object.fromEntries(deployment.spec.template.spec.containers[0].env.map(({ name, value }) => [name, value]));
}
