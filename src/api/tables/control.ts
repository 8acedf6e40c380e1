import type * as admission from "../../../schemas/types/admissionregistration-v1.ts";
import type { APIService } from "../../../schemas/types/apiregistration-v1.ts";
import type { CertificateSigningRequest } from "../../../schemas/types/certificates-v1.ts";
import type { Lease } from "../../../schemas/types/coordination-v1.ts";
import type { FlowSchema, PriorityLevelConfiguration } from "../../../schemas/types/flowcontrol-v1.ts";
import type { RuntimeClass } from "../../../schemas/types/node-v1.ts";
import type { RoleBinding } from "../../../schemas/types/rbac-v1.ts";
import type { PriorityClass } from "../../../schemas/types/scheduling-v1.ts";
import { formatSelector } from "../../kube/selector.ts";
import { conditionOf } from "../registry/conditions.ts";
import { AGE, type Column, type Columns, columns, count, duration, flag, NONE, text, UNSET, wide } from "./column.ts";

const ROLE_BINDING = columns<RoleBinding>(
  text("Role", ({ roleRef }) => `${roleRef.kind}/${roleRef.name}`),
  AGE,
  ...["User", "Group", "ServiceAccount"].map(subjectsColumn),
);
const WEBHOOKS = columns<admission.ValidatingWebhookConfiguration>(
  count("Webhooks", ({ webhooks }) => webhooks?.length),
  AGE,
);
const PARAM_KIND = text<{ spec?: { paramKind?: admission.ParamKind } }>("ParamKind", ({ spec: { paramKind } = {} }) =>
  paramKind ? `${paramKind.apiVersion}/${paramKind.kind}` : UNSET,
);
const POLICY_BINDING = columns<admission.ValidatingAdmissionPolicyBinding>(
  text("PolicyName", ({ spec }) => spec?.policyName),
  text("ParamRef", ({ spec }) => {
    const { name, namespace = "*", selector } = spec?.paramRef ?? {};
    return name ? `${namespace}/${name}` : selector ? formatSelector(selector) : UNSET;
  }),
  AGE,
);

/** The kinds that control the cluster: access, admission, scheduling and the like. */
export const CONTROL_COLUMNS: Columns = {
  rolebindings: ROLE_BINDING,
  clusterrolebindings: ROLE_BINDING,
  mutatingwebhookconfigurations: WEBHOOKS,
  validatingwebhookconfigurations: WEBHOOKS,
  mutatingadmissionpolicies: columns<admission.MutatingAdmissionPolicy>(
    count("Mutations", ({ spec }) => spec?.mutations?.length),
    PARAM_KIND,
    AGE,
  ),
  validatingadmissionpolicies: columns<admission.ValidatingAdmissionPolicy>(
    count("Validations", ({ spec }) => spec?.validations?.length),
    PARAM_KIND,
    AGE,
  ),
  mutatingadmissionpolicybindings: POLICY_BINDING,
  validatingadmissionpolicybindings: POLICY_BINDING,
  apiservices: columns<APIService>(
    text("Service", ({ spec }) => (spec?.service ? `${spec.service.namespace}/${spec.service.name}` : "Local")),
    text("Available", (service) => {
      const { status = "Unknown", reason } = conditionOf(service, "Available") ?? {};
      return status !== "True" && reason ? `${status} (${reason})` : status;
    }),
    AGE,
  ),
  certificatesigningrequests: columns<CertificateSigningRequest>(
    AGE,
    text("SignerName", ({ spec }) => spec.signerName),
    text("Requestor", ({ spec }) => spec.username),
    text("RequestedDuration", ({ spec }) => (spec.expirationSeconds ? duration(spec.expirationSeconds) : NONE)),
    text("Condition", (request) => {
      const decision = ["Denied", "Approved"].find((type) => conditionOf(request, type)) ?? "Pending";
      return `${decision}${conditionOf(request, "Failed") ? ",Failed" : ""}${request.status?.certificate ? ",Issued" : ""}`;
    }),
  ),
  priorityclasses: columns<PriorityClass>(
    count("Value", ({ value }) => value),
    flag("Global-Default", ({ globalDefault }) => globalDefault),
    AGE,
    text("PreemptionPolicy", ({ preemptionPolicy }) => preemptionPolicy),
  ),
  leases: columns<Lease>(
    text("Holder", ({ spec }) => spec?.holderIdentity),
    AGE,
  ),
  runtimeclasses: columns<RuntimeClass>(
    text("Handler", ({ handler }) => handler),
    AGE,
  ),
  flowschemas: columns<FlowSchema>(
    text("PriorityLevel", ({ spec }) => spec?.priorityLevelConfiguration.name),
    text("MatchingPrecedence", ({ spec }) => spec?.matchingPrecedence),
    text("DistinguisherMethod", ({ spec }) => spec?.distinguisherMethod?.type ?? NONE),
    AGE,
    text("MissingPL", (schema) => conditionOf(schema, "Dangling")?.status ?? "?"),
  ),
  prioritylevelconfigurations: columns<PriorityLevelConfiguration>(
    text("Type", ({ spec }) => spec?.type),
    text("NominalConcurrencyShares", ({ spec }) => spec?.limited?.nominalConcurrencyShares ?? NONE),
    text("Queues", ({ spec }) => spec?.limited?.limitResponse?.queuing?.queues ?? NONE),
    text("HandSize", ({ spec }) => spec?.limited?.limitResponse?.queuing?.handSize ?? NONE),
    text("QueueLengthLimit", ({ spec }) => spec?.limited?.limitResponse?.queuing?.queueLengthLimit ?? NONE),
    AGE,
  ),
};

function subjectsColumn(kind: string): Column<RoleBinding> {
  return wide(`${kind}s`, ({ subjects = [] }) =>
    subjects
      .filter((subject) => subject.kind === kind)
      .map(({ namespace = "", name }) => (kind === "ServiceAccount" ? `${namespace}/${name}` : name))
      .join(", "),
  );
}
