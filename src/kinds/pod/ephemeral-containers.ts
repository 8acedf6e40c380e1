import { copy } from "../../kube/json.ts";
import { isUnchanged } from "../checks/changes.ts";
import { defineKind } from "../define-kind.ts";
import { isMirrorPod } from "./annotations.ts";
import { dropDisabledFields } from "./disabled-fields.ts";
import { keepAllButSpec, type Pod, podBasics } from "./pod.ts";

/** The subresource that `kubectl debug` writes. All else that the request changes is ignored. */
export const podEphemeralContainers = defineKind<Pod>({
  ...podBasics,

  prepare(pod, { old, server }) {
    if (!old) return;
    const { ephemeralContainers } = pod.spec;
    keepAllButSpec(pod, old);
    pod.spec = copy({ ...old.spec, ephemeralContainers });
    dropDisabledFields(pod.spec, old.spec, server);
  },

  checkUpdate({ spec }, old, errors) {
    const step = "spec.ephemeralContainers";
    if (isMirrorPod(old.metadata)) errors.forbidden(step, "a static Pod cannot have ephemeral containers");
    const byName = new Map(spec.ephemeralContainers?.map((container) => [container.name, container]));
    for (const container of old.spec.ephemeralContainers ?? []) {
      if (isUnchanged(byName.get(container.name), container)) continue;
      errors.forbidden(step, `the existing container "${container.name}" cannot be changed or removed`);
    }
  },
});
