import type { Container, EphemeralContainer } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { dnsLabelFault } from "../../../kube/names.ts";
import { isSidecar } from "../../../kube/pods.ts";
import { checkEnum, checkRequiredName, hasOuterSpace, isRepeat } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";
import { checkContainerSecurity } from "../security/security-context.ts";
import { checkDevices, checkMounts } from "../volumes/mounts.ts";
import { checkEnvironment } from "./environment.ts";
import { PULL_POLICIES } from "./image.ts";
import { checkHostPortsAreUnique, checkPorts } from "./ports.ts";
import { checkProbesAndHooks } from "./probes.ts";
import { checkContainerResources, checkResizePolicy } from "./resources.ts";
import { checkInitRestarts, checkRestarts } from "./restart-rules.ts";

const MESSAGE_POLICIES = ["File", "FallbackToLogsOnError"];
const LONG_RUNNING_FIELDS = ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"] as const;
const RESOURCE_FIELDS = ["limits", "requests", "claims"] as const;
const NOT_FOR_EPHEMERAL = [
  ...LONG_RUNNING_FIELDS,
  "ports",
  "resizePolicy",
  "restartPolicy",
  "restartPolicyRules",
] as const;

export function checkContainers(errors: FieldErrors, scope: PodScope): void {
  const { containers, initContainers, ephemeralContainers } = scope.spec;
  const names = new Set<string>();

  if (!containers?.length) errors.required("containers", "expected at least one container");
  let hostPorts: Set<string> | undefined;
  errors.each("containers", containers, (container) => {
    checkContainer(container, errors, scope);
    if (isRepeat(names, container.name)) errors.duplicate("name", container.name);
    checkProbesAndHooks(container, errors, scope);
    hostPorts = checkHostPortsAreUnique(container, hostPorts, errors);
    checkRestarts(container, errors, scope);
  });

  errors.each("initContainers", initContainers, (container) => {
    checkContainer(container, errors, scope);
    checkInitContainer(container, errors, scope);
    if (names.has(container.name)) errors.duplicate("name", container.name);
    else if (container.name) names.add(container.name);
  });
  // Init containers run in turn, so each may reuse a port. The server reports each as if it were the first.
  for (const container of initContainers ?? []) {
    if (container.ports) {
      errors.at("initContainers[0]", container, () => checkHostPortsAreUnique(container, undefined, errors));
    }
  }

  if (!ephemeralContainers) return;
  const targets = new Set(names);
  errors.each("ephemeralContainers", ephemeralContainers, (container) => {
    checkContainer(container, errors, scope);
    checkEphemeralContainer(container, targets, errors, scope);
    if (isRepeat(names, container.name)) errors.duplicate("name", container.name);
  });
}

function checkContainer(container: Container, errors: FieldErrors, scope: PodScope): void {
  checkRequiredName("name", container.name, dnsLabelFault, errors);
  if (!container.image) errors.required("image");
  // Some tools put a space in a template's image, for a trigger to replace.
  else if (scope.pod && hasOuterSpace(container.image)) {
    errors.invalid("image", container.image, "remove the white space around the image's name");
  }
  checkEnum("imagePullPolicy", container.imagePullPolicy, PULL_POLICIES, errors);
  checkEnum("terminationMessagePolicy", container.terminationMessagePolicy, MESSAGE_POLICIES, errors);
  checkPorts(container, errors);
  checkEnvironment(container, errors, scope);
  checkMounts(container, errors, scope);
  checkDevices(container, errors, scope);
  checkContainerResources(container, errors, scope);
  checkResizePolicy(container, errors, scope);
  checkContainerSecurity(container, errors, scope);
}

function checkInitContainer(container: Container, errors: FieldErrors, scope: PodScope): void {
  const { gates } = scope.server;
  checkInitRestarts(container, errors, scope);
  if (container.resizePolicy && !gates.InPlacePodVerticalScaling && scope.enforces("init-resize-policy")) {
    errors.invalid("resizePolicy", undefined, "an init container cannot be resized");
  }
  if (isSidecar(container)) {
    checkProbesAndHooks(container, errors, scope);
    return;
  }
  for (const field of LONG_RUNNING_FIELDS) {
    if (container[field]) errors.forbidden(field, "an init container needs restartPolicy: Always to have this");
  }
  if (!gates.forbidsRestartOnInitResize) return;
  errors.each("resizePolicy", container.resizePolicy, ({ restartPolicy }) => {
    if (restartPolicy === "RestartContainer" && scope.enforces("init-resize-without-restart")) {
      errors.invalid("restartPolicy", restartPolicy, "an init container that is no sidecar can only use NotRequired");
    }
  });
}

function checkEphemeralContainer(
  container: EphemeralContainer,
  targets: Set<string>,
  errors: FieldErrors,
  { server: { gates } }: PodScope,
): void {
  const unsupported = "an ephemeral container cannot have this";
  const { targetContainerName: target, resources } = container;
  if (target && !targets.has(target)) errors.notFound("targetContainerName", target, "the Pod has no such container");
  // A field whose gate is off was dropped, even if it was empty.
  const isKept: Record<string, boolean> = {
    restartPolicyRules: gates.ContainerRestartRules,
    resizePolicy: gates.InPlacePodVerticalScaling,
  };
  for (const field of NOT_FOR_EPHEMERAL) {
    const isEmpty = (isKept[field] ?? true) && errors.isSentEmpty(field);
    if (container[field] !== undefined || isEmpty) errors.forbidden(field, unsupported);
  }
  if (RESOURCE_FIELDS.some((field) => resources?.[field] || errors.isSentEmpty(`resources.${field}`))) {
    errors.forbidden("resources", unsupported);
  }
  errors.each("volumeMounts", container.volumeMounts, ({ subPath, subPathExpr }) => {
    if (subPath) errors.forbidden("subPath", unsupported);
    if (subPathExpr) errors.forbidden("subPathExpr", unsupported);
  });
}
