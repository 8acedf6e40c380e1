import type { Plugin } from "esbuild";
import { BUNDLE_FORMAT, type Contents } from "../../../src/config/bundle.ts";
import { builtInExport } from "../../../src/config/plugins.ts";
import { isModulePath } from "../../../src/config/settings.ts";
import { stringifyJson } from "../../../src/kube/json-text.ts";
import type { KubeObject } from "../../../src/kube/objects.ts";
import { engineAmong } from "../../../src/pipeline/engine.ts";
import { gatekeeper, kyverno } from "../../../src/plugins/engines.ts";
import { compile } from "../project/compile.ts";
import type { Project } from "../project.ts";

const webStandardOnly: Plugin = {
  name: "web-standard-only",
  setup(bundler): void {
    bundler.onResolve({ filter: /^[a-z]/ }, ({ path }) => {
      if (path.startsWith("node:")) return { errors: [{ text: `a Worker has no ${path}` }] };
      // Postern itself is left for the Worker's own build, so that there is one copy.
      return /^postern($|\/)/.test(path) ? { external: true } : undefined;
    });
  },
};

/** The bundle's source, with the user's plugins and whatever they import compiled in. */
export async function moduleText(project: Project, contents: Contents, uses: readonly string[]): Promise<string> {
  const imports = uses.map((use, index) =>
    isModulePath(use)
      ? `import plugin${index} from ${JSON.stringify(project.plugins.fileOf(use))};`
      : `import { ${builtInExport(use)} as plugin${index} } from "postern/plugins";`,
  );
  const modules = uses.map((_, index) => `plugin${index}`).join(", ");
  const data = JSON.stringify(stringifyJson(contents));
  const steps = project.config.server?.admit ? ["serverSteps"] : [];
  const engines = Object.entries({ kyverno, gatekeeper })
    .filter(([, engine]) => contents.resources.some((resource) => engineAmong([engine], resource as KubeObject)))
    .map(([name]) => name);
  const wanted = [...steps, ...engines];
  if (wanted.length > 0) imports.push(`import { ${wanted.join(", ")} } from "postern/worker";`);
  const extras = [...steps, ...(engines.length > 0 ? [`engines: [${engines.join(", ")}]`] : [])];
  const fields = [`format: ${BUNDLE_FORMAT}`, `modules: [${modules}]`, `contents: ${data}`, ...extras].join(", ");
  const source = `${imports.join("\n")}\nexport default { ${fields} };`;

  return compile({
    stdin: { contents: source, resolveDir: project.cwd, sourcefile: "postern.yaml" },
    absWorkingDir: project.cwd,
    banner: { js: "// Written by `postern bundle`." },
    platform: "browser",
    conditions: ["workerd", "worker"],
    target: "es2023",
    plugins: [webStandardOnly],
  });
}
