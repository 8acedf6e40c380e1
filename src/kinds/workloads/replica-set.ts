import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defaultTemplate } from "../pod/defaults.ts";
import { warnOfWorkload } from "../pod/warnings/pods.ts";
import { checkReplicatedPods, checkSelectorIsKept, prepareTemplate } from "./controller.ts";
import { replicaSetStatus } from "./status.ts";

export const replicaSet = defineKind<Kinds["apps/v1/ReplicaSet"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: { until: "sparesServiceAndSetNames" },
  status: { replicas: 0 },
  subresources: { status: replicaSetStatus },
  generation: ({ spec }) => spec,
  warnings: warnOfWorkload,

  defaults({ spec }, server) {
    spec.replicas ??= 1;
    defaultTemplate(spec.template, server);
  },

  prepare: prepareTemplate,

  check(replicaSet, errors, { old, server }) {
    errors.at("spec", replicaSet.spec, (spec) => {
      checkNonNegative("replicas", spec.replicas, errors);
      checkNonNegative("minReadySeconds", spec.minReadySeconds, errors);
      checkReplicatedPods(spec, old?.spec, errors, server);
    });
  },

  checkUpdate: checkSelectorIsKept,
});
