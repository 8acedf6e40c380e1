import type { JsonObject } from "../../kube/json.ts";
import type { Delivery } from "./unit.ts";
import type { Variables } from "./variables.ts";

/** A folder that a Flux or Argo CD object deploys, and how. */
export interface Target extends Delivery {
  /** From the root of its repository. */
  readonly path: string;
  /** That repository's URL, if the inputs tell. */
  readonly repository?: string;
  /** `detected` is whichever the folder is for. A `plugin` is a program that only the cluster has. */
  readonly tool: "kustomize" | "helm" | "detected" | "plugin";
  /** Fields of a kustomization to lay over the folder. */
  readonly overlay?: JsonObject;
  readonly release?: Release;
  /** Which files of a plain folder count. The patterns are globs. */
  readonly directory?: { readonly recurses: boolean; readonly include?: string; readonly exclude?: string };
  readonly variables?: Variables;
}

/** How a chart is installed. */
export interface Release {
  readonly name?: string;
  /** From the chart's folder or, after a `/`, from the repository's root. */
  readonly valueFiles?: readonly string[];
  readonly ignoresMissingFiles?: boolean;
  /** YAML that overrides the files. */
  readonly values?: string;
  /** These override the rest, as `--set` and `--set-string` do. */
  readonly parameters?: readonly { readonly name: string; readonly value: string; readonly isText: boolean }[];
  readonly skipsDefinitions?: boolean;
}
