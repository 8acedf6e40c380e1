import { afterAll, expect, test } from "vitest";
import { projectFrom } from "../support/built-package.ts";
import { run } from "../support/processes.ts";
import { kubeProgram, program } from "../support/programs.ts";
import { RUNTIMES } from "./runtimes.ts";

const project = await projectFrom();
afterAll(project.remove);

// Protobuf, OpenAPI, a strategic patch, a Table, and a watch that has to be told of a later write.
const SCRIPT = `set -e
  "$HELM" create shop >/dev/null && "$HELM" install shop ./shop >/dev/null
  "$KUBECTL" create configmap done >/dev/null
  (sleep 1; "$KUBECTL" label configmap done now=yes >/dev/null) &
  "$KUBECTL" wait configmap/done --for=jsonpath='{.metadata.labels.now}'=yes --timeout=30s
  "$KUBECTL" get deployments --no-headers
  exit 7`;

test.each(RUNTIMES)(
  "postern api serves kubectl and helm on $name, and exits as they do",
  async ({ adapter, command: [binary] }) => {
    const flags = adapter === "deno" ? ["run", "--allow-all"] : [];
    // helm would go by this variable, and not by the kubeconfig.
    const env = {
      ...process.env,
      HOME: project.folder,
      HELM: program("helm"),
      KUBECTL: kubeProgram("kubectl"),
      HELM_KUBECONTEXT: "other",
    };

    const args = [...flags, project.bin, "api", "--kubernetes-version=1.34", "--", "sh", "-c", SCRIPT];
    const { code, stdout, stderr } = await run(binary, args, { cwd: project.folder, env });

    expect(stdout, stderr).toMatch(/^configmap\/done condition met\nshop +0\/1 /);
    expect(code).toBe(7);
  },
);
