// Probes and lifecycle hooks, which share their actions.

import type {
  Container,
  GRPCAction,
  HTTPGetAction,
  LifecycleHandler,
  Probe,
} from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { checkEnum, checkNonNegative, checkPort } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";
import { checkStopSignal } from "./stop-signal.ts";

type Handler = Pick<Probe, "grpc"> & LifecycleHandler;

/** In the server's order: of several actions it checks the first, and forbids the others. */
const ACTIONS = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"] as const;
const PROTOCOLS = ["HTTP1", "HTTP2"];
const SCHEMES = ["HTTP", "HTTPS"];

export function checkProbesAndHooks(container: Container, errors: FieldErrors, scope: PodScope): void {
  errors.at("livenessProbe", container.livenessProbe, checkRestartingProbe);
  errors.at("startupProbe", container.startupProbe, checkRestartingProbe);
  errors.at("readinessProbe", container.readinessProbe, checkReadinessProbe);

  if (!container.lifecycle) return;
  const checkHook = (hook: LifecycleHandler): void => {
    if (checkHandler(hook, errors) === "sleep") checkSleep(hook.sleep?.seconds ?? 0, errors, scope);
  };
  errors.at("lifecycle.postStart", container.lifecycle.postStart, checkHook);
  errors.at("lifecycle.preStop", container.lifecycle.preStop, checkHook);
  errors.at("lifecycle.stopSignal", container.lifecycle.stopSignal, (signal) => checkStopSignal(signal, errors, scope));
}

function checkRestartingProbe(probe: Probe, errors: FieldErrors): void {
  checkProbe(probe, errors);
  const { successThreshold, terminationGracePeriodSeconds: grace } = probe;
  if (successThreshold !== 1) errors.invalid("successThreshold", successThreshold, "expected 1 for this kind of probe");
  if (grace !== undefined && grace < 1) errors.invalid("terminationGracePeriodSeconds", grace, "expected 1 or more");
}

function checkReadinessProbe(probe: Probe, errors: FieldErrors): void {
  checkProbe(probe, errors);
  checkNonNegative("successThreshold", probe.successThreshold, errors);
  const grace = probe.terminationGracePeriodSeconds;
  if (grace !== undefined) errors.invalid("terminationGracePeriodSeconds", grace, "a readiness probe stops nothing");
}

function checkProbe(probe: Probe, errors: FieldErrors): void {
  checkHandler(probe, errors);
  checkNonNegative("initialDelaySeconds", probe.initialDelaySeconds, errors);
  checkNonNegative("timeoutSeconds", probe.timeoutSeconds, errors);
  checkNonNegative("periodSeconds", probe.periodSeconds, errors);
  checkNonNegative("failureThreshold", probe.failureThreshold, errors);
}

/** Gives the action that counts. */
function checkHandler(handler: Handler, errors: FieldErrors): string | undefined {
  let first: string | undefined;
  for (const action of ACTIONS) {
    if (!handler[action]) continue;
    if (first) errors.forbidden(action, `only one action can be set, and ${first} is`);
    first ??= action;
  }

  if (handler.exec) {
    if (!handler.exec.command) errors.required("exec.command");
  } else if (handler.httpGet) errors.at("httpGet", handler.httpGet, checkHttpGet);
  else if (handler.tcpSocket) checkPort("tcpSocket.port", handler.tcpSocket.port, errors);
  else if (handler.grpc) errors.at("grpc", handler.grpc, checkGrpc);
  else if (!first) errors.required("", "expected an action, such as exec or httpGet");
  return first;
}

function checkGrpc({ port, mode }: GRPCAction, errors: FieldErrors): void {
  checkPort("port", port, errors);
  checkEnum("mode", mode, ["Plaintext", "TLS"], errors);
}

function checkHttpGet({ host, port, scheme, protocol, httpHeaders }: HTTPGetAction, errors: FieldErrors): void {
  checkPort("port", port, errors);
  checkEnum("scheme", scheme, SCHEMES, errors);
  checkEnum("protocol", protocol, PROTOCOLS, errors);
  if (protocol === "HTTP2" && scheme !== "HTTP") errors.invalid("protocol", protocol, "it needs scheme: HTTP");
  else if (protocol === "HTTP2" && host) errors.invalid("host", host, "an HTTP2 probe can only ask the Pod itself");
  for (const { name } of httpHeaders ?? []) {
    if (!/^[-A-Za-z0-9]+$/.test(name)) {
      errors.invalid("httpHeaders", name, 'expected a name of letters, digits and "-"');
    }
  }
}

function checkSleep(seconds: number, errors: FieldErrors, scope: PodScope): void {
  const grace = scope.spec.terminationGracePeriodSeconds ?? 0;
  if (seconds < 0 || seconds > grace) {
    errors.invalid("sleep", seconds, `expected seconds from 0 to the Pod's terminationGracePeriodSeconds, ${grace}`);
  } else if (
    seconds === 0 &&
    !scope.server.gates.PodLifecycleSleepActionAllowZero &&
    scope.enforces("positive-sleep")
  ) {
    errors.invalid("sleep", seconds, "expected 1 second or more");
  }
}

export function httpActionsOf({ livenessProbe, readinessProbe, startupProbe, lifecycle }: Container): HTTPGetAction[] {
  const handlers = [livenessProbe, readinessProbe, startupProbe, lifecycle?.postStart, lifecycle?.preStop];
  return handlers.map((handler) => handler?.httpGet).filter((action) => action !== undefined);
}
