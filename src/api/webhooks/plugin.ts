import { lazy } from "../../kube/awaitable.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { MutateContext, Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import { POLICY_TRAITS } from "../../pipeline/traits.ts";
import type { Cluster } from "../cluster.ts";
import { statusOf } from "../errors.ts";

const GROUP = "admissionregistration.k8s.io";

// A cluster without webhooks loads neither the client nor CEL.
const loadDispatch = lazy(() => import("./dispatch.ts"));

/** Calls the webhooks that are registered in a cluster. It is the last plugin of both phases. */
export function registeredWebhooks(clusterOf: () => Cluster): Plugin {
  const stored = (phase: string): readonly KubeObject[] =>
    clusterOf().storage.list(`${phase}webhookconfigurations.${GROUP}`);

  async function mutate(context: MutateContext): Promise<void> {
    await (await loadDispatch()).mutate(clusterOf(), stored("mutating"), context);
  }

  async function validate(context: ValidateContext): Promise<void> {
    // The pipeline mutates no DELETE, but mutating webhooks are told of one, and may refuse it.
    if (context.request.operation === "DELETE") await mutate(context as MutateContext);
    await (await loadDispatch()).validate(clusterOf(), stored("validating"), context);
  }

  // No webhook sees this group, so that a broken one can always be removed.
  const applies = ({ request }: ValidateContext): boolean =>
    request.resource.group !== GROUP && stored("mutating").length + stored("validating").length > 0;

  return {
    name: "AdmissionWebhooks",
    traits: { ...POLICY_TRAITS, title: "in-tree", endsChain: true, isExemptByDefault: false },
    match: { operations: ["CREATE", "UPDATE", "DELETE", "CONNECT"], subResources: ["*"] },
    reinvocationPolicy: "AfterAnyChange",
    mutate: (context) => applies(context) && mutate(context).catch((error) => refuse(context, error)),
    validate: (context) => {
      const subject = context as ValidateContext;
      return applies(subject) && validate(subject).catch((error) => refuse(subject, error));
    },
  };
}

function refuse(context: ValidateContext, error: unknown): void {
  const status = statusOf(error);
  context.report("error", status.message, { status });
}
