import * as v from "valibot";
import type { AdmissionOptions } from "../../src/admission.ts";
import { checkShape } from "../../src/options/check.ts";
import { fields, listOf, text } from "../../src/options/shapes.ts";
import { ResourceFiles } from "../cli/project/resources.ts";
import { openProject } from "../cli/project.ts";

export interface ProjectOptions {
  /** The postern.yaml of the working folder, unless given. */
  readonly config?: string;
  /** One of the configuration's clusters. */
  readonly cluster?: string;
  /** Files and folders that are loaded as well as the configuration's. */
  readonly resources?: readonly string[];
}

/** The objects in files and folders of YAML or JSON, for the option `resources`. */
export function readResources(...paths: string[]): object[] {
  checkShape(listOf(text()), paths, "readResources");
  return new ResourceFiles(process.cwd()).read(paths);
}

/** The rules that `postern serve` would run, as options for an admission or an API server. */
export async function loadProject(options: ProjectOptions = {}): Promise<Omit<AdmissionOptions, "cluster">> {
  const shape = fields({
    config: v.optional(text()),
    cluster: v.optional(text()),
    resources: v.optional(listOf(text())),
  });
  checkShape(shape, options, "loadProject");
  const { config, cluster, resources } = options;
  const project = await openProject({ config, resources }, process.cwd());
  // A test that ran with no rules would pass.
  if (!project.file) throw new Error(`${process.cwd()} has no postern.yaml: name the file, as in { config: "FILE" }`);
  return project.options(cluster);
}
