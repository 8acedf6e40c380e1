import type * as flow from "../../../schemas/types/flowcontrol-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkEnum, checkNonNegative, checkRange } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkMandatory, MANDATORY_LEVELS } from "./mandatory.ts";
import { flowControlStatus } from "./status.ts";

const KEEPS_ZERO = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares";
const MAX_QUEUES = 10_000_000;
/** A flow's queues are dealt from a hash of this many bits. */
const HASH_BITS = 60;

export const priorityLevelConfiguration = defineKind<ObjectHeader & { spec: flow.PriorityLevelConfigurationSpec }>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: {},
  generation: ({ spec }) => spec,
  subresources: { status: flowControlStatus },

  defaults({ apiVersion, metadata, spec: { limited, exempt } }) {
    // v1beta3 cannot tell 0 from absent, but by an annotation.
    const isZeroAbsent = apiVersion.endsWith("/v1beta3") && metadata.annotations?.[KEEPS_ZERO] === undefined;
    if (limited && isZeroAbsent) limited.nominalConcurrencyShares ||= 30;
    for (const level of [limited, exempt]) {
      if (!level) continue;
      level.nominalConcurrencyShares ??= level === limited ? 30 : 0;
      level.lendablePercent ??= 0;
    }
    const queuing = limited?.limitResponse?.queuing;
    if (!queuing) return;
    queuing.queues ||= 64;
    queuing.handSize ||= 8;
    queuing.queueLengthLimit ||= 50;
  },

  check({ metadata, spec: { type, limited, exempt } }, errors) {
    checkMandatory({ type, limited }, MANDATORY_LEVELS.get(metadata.name ?? ""), errors);
    checkEnum("spec.type", type, ["Exempt", "Limited"], errors);
    if ((metadata.name === "exempt") !== (type === "Exempt")) {
      errors.invalid("spec.type", type, 'the level named "exempt", and no other, has the type Exempt');
    }
    if (type === "Exempt") {
      if (limited) errors.forbidden("spec.limited", "needs type Limited");
      errors.at("spec.exempt", exempt, checkShares);
    } else if (type === "Limited") {
      if (exempt) errors.forbidden("spec.exempt", "needs type Exempt");
      if (!limited) errors.required("spec.limited", "type Limited needs it");
      errors.at("spec.limited", limited, checkLimited);
    }
  },
});

function checkShares(level: flow.ExemptPriorityLevelConfiguration, errors: FieldErrors): void {
  checkNonNegative("nominalConcurrencyShares", level.nominalConcurrencyShares, errors);
  checkRange("lendablePercent", level.lendablePercent, 0, 100, errors);
}

function checkLimited(level: flow.LimitedPriorityLevelConfiguration, errors: FieldErrors): void {
  checkShares(level, errors);
  checkNonNegative("borrowingLimitPercent", level.borrowingLimitPercent, errors);
  errors.at("limitResponse", level.limitResponse, ({ type, queuing }) => {
    checkEnum("type", type, ["Queue", "Reject"], errors);
    if (type === "Reject" && queuing) errors.forbidden("queuing", "needs type Queue");
    if (type !== "Queue") return;
    if (queuing) errors.at("queuing", queuing, checkQueuing);
    else errors.required("queuing", "type Queue needs it");
  });
}

function checkQueuing(
  { queues = 0, handSize = 0, queueLengthLimit }: flow.QueuingConfiguration,
  errors: FieldErrors,
): void {
  checkNonNegative("queueLengthLimit", queueLengthLimit, errors);
  checkRange("queues", queues, 1, MAX_QUEUES, errors);
  const largestHand = Math.min(queues, Math.floor(HASH_BITS / Math.log2(Math.max(queues, 1))));
  checkRange("handSize", handSize, 1, largestHand, errors);
}
