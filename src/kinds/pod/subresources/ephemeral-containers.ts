import { copy } from "../../../kube/json.ts";
import { isMirrorPod } from "../../../kube/pods.ts";
import { isUnchanged } from "../../checks/changes.ts";
import { defineKind } from "../../define-kind.ts";
import { keepAllButSpec, type Pod, podBasics, WHOLE_POD } from "../basics.ts";
import { dropDisabledFields } from "../disabled-fields.ts";
import { dropDisabledStatusLate } from "./disabled-status.ts";

/** The subresource that `kubectl debug` writes. All else that the request changes is ignored. */
export const podEphemeralContainers = defineKind<Pod>({
  ...podBasics,
  takes: /^spec\.ephemeralContainers/,

  prepare(pod, { old, server }) {
    if (!old) return;
    const { ephemeralContainers } = pod.spec;
    keepAllButSpec(pod, old, server);
    pod.spec = copy({ ...old.spec, ephemeralContainers });
    dropDisabledStatusLate(pod.status, server.gates);
    dropDisabledFields(pod.spec, old.spec, server);
  },

  precheck({ metadata }, errors) {
    if (isMirrorPod(metadata)) errors.forbidden(WHOLE_POD, "a static Pod cannot have ephemeral containers");
  },

  checkUpdate({ spec }, old, errors) {
    const byName = new Map(spec.ephemeralContainers?.map((container) => [container.name, container]));
    for (const container of old.spec.ephemeralContainers ?? []) {
      if (isUnchanged(byName.get(container.name), container)) continue;
      errors.forbidden(
        "spec.ephemeralContainers",
        `the existing container "${container.name}" cannot be changed or removed`,
      );
    }
  },
});
