import type { ServiceAccount } from "../../../../schemas/types/core-v1.ts";
import { type Awaitable, after } from "../../../kube/awaitable.ts";
import { copy, type DeepReadonly } from "../../../kube/json.ts";
import type { Kinds } from "../../../kube/objects.ts";
import { isMirrorPod } from "../../../kube/pods.ts";
import { parseFlag } from "../../../kube/values/flag.ts";
import { definePlugin, type Plugin, type ValidateContext } from "../../../pipeline/plugin.ts";
import { mirrorPodFaults, unlistedSecrets } from "./secrets.ts";
import { mountToken } from "./token-volume.ts";

type Context = ValidateContext<Kinds["v1/Pod"]>;

/** Gives a Pod its ServiceAccount, with that account's token and pull secrets. */
export function serviceAccount(): Plugin {
  return definePlugin({
    name: "ServiceAccount",
    match: { kinds: ["v1/Pod"] },
    reads: ["v1/ServiceAccount"],
    mutate(context) {
      const { spec } = context.object;
      // The kubelet would delete a mirror Pod that differs from its own copy.
      if (isMirrorPod(context.object.metadata)) return check(context);
      spec.serviceAccount = spec.serviceAccountName ||= "default";
      return withAccount(context, (account) => {
        if (spec.automountServiceAccountToken ?? account.automountServiceAccountToken ?? true) {
          mountToken(spec, context.random);
        }
        if (account.imagePullSecrets) spec.imagePullSecrets ??= copy([...account.imagePullSecrets]);
        checkSecrets(context, account);
      });
    },
    validate(context) {
      if (context.request.operation === "CREATE" || context.request.subResource) return check(context);
    },
  });
}

function check(context: Context): Awaitable<void> {
  const { object, oldObject, deny } = context;
  if (oldObject || !isMirrorPod(object.metadata)) {
    return withAccount(context, (account) => checkSecrets(context, account));
  }
  for (const fault of mirrorPodFaults(object.spec)) deny(fault);
}

function withAccount(
  { object, cluster, deny }: Context,
  use: (account: DeepReadonly<ServiceAccount>) => void,
): Awaitable<void> {
  const name = object.spec.serviceAccountName;
  if (!name) return deny("the pod has no spec.serviceAccountName");
  return after(cluster.get("v1/ServiceAccount", name), (account) => {
    // A controller gives every namespace a default account, so nobody lists it.
    if (account || name === "default") use(account ?? {});
    else deny(`ServiceAccount "${name}" does not exist: create it, or name another`);
  });
}

function checkSecrets({ object: { spec }, oldObject, deny }: Context, account: DeepReadonly<ServiceAccount>): void {
  if (!parseFlag(account.metadata?.annotations?.["kubernetes.io/enforce-mountable-secrets"])) return;
  const added = oldObject ? { containers: spec.ephemeralContainers ?? [] } : spec;
  for (const [field, name] of unlistedSecrets(added, account)) {
    deny(
      `Secret "${name}" is not among the ${field} of ServiceAccount "${spec.serviceAccountName}", which allows no others`,
      // For an ephemeral container, the server does not mark its error as a refusal.
      { code: oldObject ? 500 : 403 },
    );
  }
}
