import { FORMAT_NAMES } from "../judge/formats/names.ts";
import { fields, flag, key, listOf, oneOf, text } from "../options/shapes.ts";

/** The options of `postern check`. */
export function checkSection() {
  return fields({
    paths: key(listOf(text()), "What to check when the command line names nothing."),
    cluster: key(text(), "The one of clusters whose settings apply."),
    namespace: key(text(), "For objects that name none."),
    as: key(text(), "The user who makes the requests."),
    asGroups: key(listOf(text()), "The groups of that user."),
    via: key(oneOf(["apply", "server-side", "create"]), "How the objects are sent."),
    old: key(listOf(text()), "What is running: paths, or git:REF."),
    skipPods: key(flag(), "Does not judge the Pods that workloads would make."),
    exclude: key(listOf(text()), "Paths to leave out, written as in .gitignore."),
    values: key(listOf(text()), "Values files for charts."),
    allowRemote: key(flag(), "Lets kustomize and helm fetch remote bases and dependencies."),
    catalog: key(listOf(text()), "Folders and URLs of JSON Schemas for custom resources."),
    ignoreMissingSchemas: key(flag(), "Counts a custom resource that lacks its CRD as unchecked, not denied."),
    failOnWarning: key(flag(), "Exits with 1 if there is a warning."),
    output: key(oneOf(FORMAT_NAMES), "The report's format."),
    diff: key(flag(), "Shows what defaults and mutators change."),
    explain: key(flag(), "Shows each step."),
    print: key(flag(), "Prints the admitted manifests."),
    server: key(flag(), "Sends each object to a cluster as a dry run."),
    kubeconfig: key(text(), "With server: a kubeconfig file."),
    context: key(text(), "With server: its context."),
  });
}
