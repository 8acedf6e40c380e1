import type { DeploymentStrategy, RollingUpdateDeployment } from "../../../schemas/types/apps-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkAtMost100Percent, checkCountOrPercent, checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defaultTemplate } from "../pod/defaults.ts";
import { warnOfWorkload } from "../pod/warnings/pods.ts";
import { checkReplicatedPods, checkSelectorIsKept, isZero, prepareTemplate } from "./controller.ts";
import { deploymentStatus } from "./status.ts";

export const deployment = defineKind<Kinds["apps/v1/Deployment"]>({
  name: dnsSubdomainFault,
  status: {},
  subresources: { status: deploymentStatus },
  // Annotations count because the controller copies them to its ReplicaSets.
  generation: ({ spec, metadata }) => [spec, metadata.annotations],
  warnings: warnOfWorkload,

  defaults({ spec }, server) {
    spec.replicas ??= 1;
    const strategy = (spec.strategy ??= {});
    if ((strategy.type ??= "RollingUpdate") === "RollingUpdate") {
      const rolling = (strategy.rollingUpdate ??= {});
      rolling.maxUnavailable ??= "25%";
      rolling.maxSurge ??= "25%";
    }
    spec.revisionHistoryLimit ??= 10;
    spec.progressDeadlineSeconds ??= 600;
    defaultTemplate(spec.template, server);
  },

  prepare: prepareTemplate,

  check(deployment, errors, { old, server }) {
    errors.at("spec", deployment.spec, (spec) => {
      const { minReadySeconds = 0, progressDeadlineSeconds: deadline = 0 } = spec;
      checkNonNegative("replicas", spec.replicas, errors);
      checkReplicatedPods(spec, old?.spec, errors, server);
      errors.at("strategy", spec.strategy, checkStrategy);
      checkNonNegative("minReadySeconds", minReadySeconds, errors);
      checkNonNegative("revisionHistoryLimit", spec.revisionHistoryLimit, errors);
      if (deadline < 0 || deadline <= minReadySeconds) {
        errors.invalid("progressDeadlineSeconds", deadline, "expected more than minReadySeconds, and no less than 0");
      }
    });
  },

  checkUpdate: checkSelectorIsKept,
});

function checkStrategy({ type, rollingUpdate }: DeploymentStrategy, errors: FieldErrors): void {
  if (type === "RollingUpdate") errors.at("rollingUpdate", rollingUpdate, checkRollingUpdate);
  else if (type !== "Recreate") errors.notSupported("", type, ["Recreate", "RollingUpdate"]);
  else if (rollingUpdate) errors.forbidden("rollingUpdate", "remove it, or use type: RollingUpdate");
}

function checkRollingUpdate({ maxUnavailable, maxSurge }: RollingUpdateDeployment, errors: FieldErrors): void {
  checkCountOrPercent("maxUnavailable", maxUnavailable, errors);
  checkAtMost100Percent("maxUnavailable", maxUnavailable, errors);
  checkCountOrPercent("maxSurge", maxSurge, errors);
  if (isZero(maxUnavailable) && isZero(maxSurge)) {
    errors.invalid("maxUnavailable", maxUnavailable, "with maxSurge at 0 too, no Pod could ever be replaced");
  }
}
