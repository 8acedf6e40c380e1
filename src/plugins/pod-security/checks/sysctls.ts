import { getKey } from "../../../kube/json.ts";
import { named, type Subject, type Violation, violation } from "../check.ts";

/** The minor version from which each sysctl counts as safe. */
const SAFE_SINCE = {
  "kernel.shm_rmid_forced": 0,
  "net.ipv4.ip_local_port_range": 0,
  "net.ipv4.ip_unprivileged_port_start": 0,
  "net.ipv4.ping_group_range": 0,
  "net.ipv4.tcp_syncookies": 0,
  "net.ipv4.ip_local_reserved_ports": 27,
  "net.ipv4.tcp_fin_timeout": 29,
  "net.ipv4.tcp_keepalive_intvl": 29,
  "net.ipv4.tcp_keepalive_probes": 29,
  "net.ipv4.tcp_keepalive_time": 29,
  "net.ipv4.tcp_rmem": 32,
  "net.ipv4.tcp_wmem": 32,
  "net.ipv4.tcp_notsent_lowat": 37,
  "net.ipv4.tcp_slow_start_after_idle": 37,
};

export function sysctls({ spec, minor }: Subject): Violation | undefined {
  const unsafe = spec.securityContext?.sysctls?.filter(({ name }) => (getKey(SAFE_SINCE, name) ?? Infinity) > minor);
  return violation("forbidden sysctls", named("sysctl", unsafe ?? []), "remove from securityContext.sysctls");
}
