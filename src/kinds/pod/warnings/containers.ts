import type { Container, ContainerPort, EnvVar, PodSpec } from "../../../../schemas/types/core-v1.ts";
import type { Gates } from "../../../release/gates.ts";
import type { Advice } from "../../advice/advice.ts";
import { warnOfPartBytes } from "../../advice/amounts.ts";
import { isRepeat } from "../../checks/values.ts";
import { eachContainer } from "../containers/each-container.ts";

/** The container of the first port with each trait, such as its name. A Pod's containers share one network. */
type FirstPorts = Map<string, string>;

export function warnOfContainers(spec: PodSpec, advice: Advice, gates: Gates): void {
  const firstPorts: FirstPorts = new Map();
  eachContainer(spec, advice, (container) => {
    warnOfAmounts(container, advice);
    if (container.env) warnOfRepeatedVariables(container.env, advice);
    advice.each("ports", container.ports, (port) => warnOfPort(port, container.name, firstPorts, advice, gates));
  });
}

function warnOfAmounts({ resources }: Container, advice: Advice): void {
  for (const name of ["memory", "ephemeral-storage"]) {
    warnOfPartBytes("resources.limits", resources?.limits, name, advice);
    warnOfPartBytes("resources.requests", resources?.requests, name, advice);
  }
}

function warnOfRepeatedVariables(env: EnvVar[], advice: Advice): void {
  const seen = new Set<string>();
  advice.each("env", env, ({ name, value = "" }) => {
    if (!isRepeat(seen, name)) return;
    // A value such as "$(PATH):/opt/bin" is repeated on purpose.
    const reference = `$(${name})`;
    if (value !== reference && value.includes(reference)) return;
    advice.warn("", `${JSON.stringify(name)} is set twice: this one wins, and an apply may drop the other`);
  });
}

function warnOfPort(
  port: ContainerPort,
  container: string,
  firstPorts: FirstPorts,
  advice: Advice,
  gates: Gates,
): void {
  const { name, containerPort, protocol, hostIP = "", hostPort = 0 } = port;
  if (hostIP && !hostPort) advice.warn("", "hostIP has no effect without hostPort");

  const namesake = name && gates.warnsOfRepeatedPortNames && firstPorts.get(name);
  if (namesake) advice.warn("", `the name "${name}" leads Services and probes to an earlier port, in "${namesake}"`);

  // Two entries for one port are distinct only if each has a place of its own on the host.
  const number = `${containerPort}/${protocol}`;
  const onHost = `${number} ${hostPort}`;
  const onAddress = hostPort ? `${onHost} on ${hostIP}` : "";
  const earlier = hostPort
    ? (firstPorts.get(`${number} 0`) ?? firstPorts.get(hostIP ? `${onHost} on ` : onHost) ?? firstPorts.get(onAddress))
    : firstPorts.get(number);
  if (earlier) advice.warn("", `${number} is already declared in "${earlier}"`);

  for (const trait of [name, number, onHost, onAddress]) {
    if (trait && !firstPorts.has(trait)) firstPorts.set(trait, container);
  }
}
