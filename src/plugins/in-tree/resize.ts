// The two plugins that ask a Pod's Node whether it can carry out a resize.
import { isUnchanged } from "../../kinds/checks/changes.ts";
import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import type { Kinds } from "../../kube/objects.ts";
import { isSidecar, podTotals } from "../../kube/pods.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import { definePlugin, type Plugin, type ValidateContext } from "../../pipeline/plugin.ts";

type Pod = Kinds["v1/Pod"];
type Spec = DeepReadonly<Pod["spec"]>;

const RESIZES = { kinds: ["v1/Pod"], subResources: ["resize"], operations: ["UPDATE"] } as const;

/** Refuses a resize that the Node could not hold even if it were empty. */
export function podResizeValidator(): Plugin {
  return definePlugin({
    name: "PodResizeValidator",
    match: RESIZES,
    reads: ["v1/Node"],
    validate(context) {
      const { object, oldObject, deny } = context;
      if (object.metadata.generation === oldObject?.metadata.generation) return;
      return withNode(context, ({ metadata, status }) => {
        const os = metadata.labels?.["kubernetes.io/os"] ?? "linux";
        if (os !== "linux") return deny(`Node "${metadata.name}" runs ${os}, and only Linux can resize a Pod`);
        const requests = podTotals(object.spec, "requests");
        for (const name of ["cpu", "memory"]) {
          const request = requests.get(name);
          const most = quantityOf(status?.allocatable?.[name]);
          if (request && request.compare(most) > 0)
            deny(`the Pod requests ${request} of ${name}, but Node "${metadata.name}" has ${most}`);
        }
      });
    },
  });
}

/** Refuses a resize that needs a feature which the Node does not declare. */
export function nodeDeclaredFeatureValidator(): Plugin {
  return definePlugin({
    name: "NodeDeclaredFeatureValidator",
    match: RESIZES,
    reads: ["v1/Node"],
    validate(context) {
      const { object, oldObject = object, deny } = context;
      const needed = featuresNeeded(object.spec, oldObject.spec);
      if (needed.length === 0) return;
      return withNode(context, ({ metadata, status }) => {
        const missing = needed.filter((feature) => !status?.declaredFeatures?.includes(feature));
        if (missing.length > 0)
          deny(`this resize needs ${missing.join(" and ")}, which Node "${metadata.name}" does not declare`);
      });
    },
  });
}

function featuresNeeded(spec: Spec, old: Spec): string[] {
  const resizesInit = old.initContainers?.some(
    (container, index) =>
      !isSidecar(container) && !isUnchanged(container.resources, spec.initContainers?.[index]?.resources),
  );
  return [
    ...(isUnchanged(spec.resources, old.resources) ? [] : ["InPlacePodLevelResourcesVerticalScaling"]),
    ...(resizesInit ? ["InPlacePodVerticalScalingInitContainers"] : []),
  ];
}

function withNode(
  { object, cluster, deny }: ValidateContext<Pod>,
  use: (node: DeepReadonly<Kinds["v1/Node"]>) => unknown,
): Awaitable<unknown> {
  const name = object.spec.nodeName;
  if (!name) return;
  return after(cluster.get("v1/Node", name), (node) =>
    node ? use(node) : deny(`the Pod's Node "${name}" does not exist`),
  );
}
