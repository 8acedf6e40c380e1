import type { ServedProject } from "../../../playground/case.ts";
import { counted } from "../../../src/judge/results/result.ts";
import { isSecret } from "../../../src/judge/secrets/recognise.ts";
import type { KubeObject } from "../../../src/kube/objects.ts";
import { flatten } from "../../../src/pipeline/load/resources.ts";
import { minorOf } from "../../../src/schema/pack.ts";
import { stringifyYaml } from "../../../src/yaml/write.ts";
import { placeOfResource, ResourceFiles } from "../project/resources.ts";
import type { Project } from "../project.ts";
import { printable } from "../terminal.ts";

/** What the page gets of a project. No plugin is loaded, and the resources are written anew, without their comments. */
export function servedProject(project: Project, cluster: string | undefined): ServedProject {
  const { resources, plugins, schemas, kubernetesVersion, ...rest } = project.settings(cluster);
  const { featureGates, runtimeConfig, inTree, modes, exemptions, allowedHosts = [] } = rest;
  const all = flatten(new ResourceFiles(project.cwd).read(resources));
  const shown = all.filter((object) => !isSecret(object));
  const secrets = all.length - shown.length;
  const settings = Object.entries({ featureGates, runtimeConfig, inTree, modes, exemptions }).filter(
    ([, value]) => Object.keys(value ?? {}).length > 0,
  );
  const omissions = [
    plugins.length > 0 &&
      `Plugins do not run in the playground, so its verdicts go without ${plugins.map(({ use }) => use).join(", ")}: postern check runs them.`,
    secrets > 0 && `It is not given the project's ${counted(secrets, "Secret")}.`,
    schemas && `It uses a shipped release, not the pack ${schemas}.`,
    allowedHosts.length > 0 && "Policies cannot call other hosts from it.",
  ];
  return {
    policies: shown.map(documentOf).join("---\n"),
    settings: settings.length > 0 ? stringifyYaml(Object.fromEntries(settings)) : "",
    release: kubernetesVersion ? `1.${minorOf(kubernetesVersion)}` : "",
    omissions: omissions.filter((sentence) => typeof sentence === "string"),
  };
}

function documentOf(object: KubeObject): string {
  const file = placeOfResource(object)?.replace(/:\d+:\d+$/, "");
  return (file ? `# ${printable(file)}\n` : "") + stringifyYaml(object);
}
