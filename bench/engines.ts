import { createAdmission, type KubeObject } from "postern";
import type { Figure } from "./figure.ts";
import { compare } from "./growth.ts";
import { admitting, OWN_POLICIES, pod, policiesIn } from "./workload.ts";

interface Rules {
  readonly matchConditions?: object[];
  readonly variables?: object[];
  readonly validations: object[];
}

/** The same thirty rules, in each engine's kinds. */
export async function* engines(): AsyncGenerator<Figure> {
  const task = async (resources: object[]) => admitting(await createAdmission({ resources }), pod());
  const own = policiesIn(OWN_POLICIES);
  const policies = own.filter(({ kind }) => kind === "ValidatingAdmissionPolicy");

  for (const [name, translate] of Object.entries({ Kyverno: forKyverno, Gatekeeper: forGatekeeper })) {
    const title = `${policies.length} ${name} policies, against Kubernetes' own`;
    yield await compare(title, 1.2, await task(policies.flatMap(translate)), await task(own));
  }
}

function forKyverno({ metadata, spec }: KubeObject): object[] {
  return [{ apiVersion: "policies.kyverno.io/v1", kind: "ValidatingPolicy", metadata, spec }];
}

function forGatekeeper({ metadata, spec }: KubeObject, index: number): object[] {
  const { matchConditions: matchCondition, variables, validations } = spec as Rules;
  const kind = `Rule${index}`;
  const code = [{ engine: "K8sNativeValidation", source: { matchCondition, variables, validations } }];
  const template = { crd: { spec: { names: { kind } } }, targets: [{ target: "admission.k8s.gatekeeper.sh", code }] };
  const match = { kinds: [{ apiGroups: [""], kinds: ["Pod"] }] };
  return [
    {
      apiVersion: "templates.gatekeeper.sh/v1",
      kind: "ConstraintTemplate",
      metadata: { name: kind.toLowerCase() },
      spec: template,
    },
    { apiVersion: "constraints.gatekeeper.sh/v1beta1", kind, metadata, spec: { match } },
  ];
}
