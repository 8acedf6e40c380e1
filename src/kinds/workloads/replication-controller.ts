import { copy } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { compileSelector } from "../../kube/selector.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defaultTemplate } from "../pod/defaults.ts";
import { checkTemplate } from "../pod/template.ts";
import { warnOfWorkload } from "../pod/warnings/pods.ts";
import { checkRunsForever, prepareTemplate, reportUnselectedTemplate } from "./controller.ts";
import { replicaSetStatus } from "./status.ts";

export const replicationController = defineKind<Kinds["v1/ReplicationController"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: { until: "sparesControllerAndClassNames" },
  status: { replicas: 0 },
  subresources: { status: replicaSetStatus },
  generation: ({ spec }) => spec,
  // On an update, the server looks at the template that is being replaced.
  warnings: (controller, advice, write) =>
    warnOfWorkload({ ...controller, spec: (write.old ?? controller).spec }, advice, write),

  defaults({ metadata, spec }, server) {
    const labels = spec.template?.metadata?.labels;
    if (labels) {
      spec.selector ??= copy(labels);
      metadata.labels ??= copy(labels);
    }
    spec.replicas ??= 1;
    defaultTemplate(spec.template, server);
  },

  prepare: prepareTemplate,

  check(controller, errors, { old, server }) {
    errors.at("spec", controller.spec, ({ replicas, minReadySeconds, selector, template }) => {
      checkNonNegative("replicas", replicas, errors);
      checkNonNegative("minReadySeconds", minReadySeconds, errors);
      if (!selector) errors.required("selector", "set it, or give the template labels");
      if (!template) {
        errors.required("template");
        return;
      }
      if (!compileSelector({ matchLabels: selector })(template.metadata?.labels)) reportUnselectedTemplate(errors);
      checkTemplate(template, old?.spec.template, errors, server);
      checkRunsForever(template, errors);
    });
  },
});
