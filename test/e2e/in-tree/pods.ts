import type { Draw } from "./draw.ts";
import { AMOUNTS, toleration } from "./resources.ts";

const SYSCTLS = [
  "kernel.shm_rmid_forced",
  "kernel.msgmax",
  "net/ipv4/tcp_syncookies",
  ...[
    "ip_local_port_range",
    "ip_local_reserved_ports",
    "ip_unprivileged_port_start",
    "ping_group_range",
    "tcp_syncookies",
    "tcp_fin_timeout",
    "tcp_keepalive_time",
    "tcp_keepalive_intvl",
    "tcp_keepalive_probes",
    "tcp_rmem",
    "tcp_wmem",
    "tcp_notsent_lowat",
  ].map((name) => `net.ipv4.${name}`),
];
const PROFILES = [{ type: "Unconfined" }, { type: "RuntimeDefault" }, { type: "Localhost", localhostProfile: "own" }];
const VOLUMES = [
  {},
  { emptyDir: {} },
  { hostPath: { path: "/" } },
  { nfs: { server: "nas", path: "/" } },
  { gitRepo: { repository: "r" } },
  { secret: { secretName: "listed" } },
  { secret: { secretName: "other" } },
  { configMap: { name: "c" } },
  { image: { reference: "data:1" } },
  { persistentVolumeClaim: { claimName: "c" } },
  { csi: { driver: "d", nodePublishSecretRef: { name: "other" } } },
  { downwardAPI: {} },
  { projected: { sources: [{ secret: { name: "other" } }] } },
  { projected: { sources: [{ serviceAccountToken: { path: "t" } }] } },
];

/** Meets `restricted` and says nothing else, but for a few settings in each of the topics that the draw picks. */
export function podTemplate(draw: Draw) {
  const { chance, maybe, one, upTo } = draw;
  const [security, resources, scheduling, account] = [0.6, 0.5, 0.4, 0.3].map((share) =>
    chance(share) ? one(0.05, 0.1, 0.25) : 0,
  );
  const rates = { security, resources: resources * 3, account };
  const isWindows = chance(security / 2);
  const hardened = { runAsNonRoot: true, seccompProfile: isWindows ? undefined : PROFILES[1] };
  const spec = {
    containers: ["app", ...upTo(1, () => "side")].map((name) => container(draw, name, rates, isWindows)),
    initContainers: upTo(2, (index) => ({
      ...container(draw, `init-${index}`, rates, isWindows, true),
      restartPolicy: maybe(0.4, "Always"),
    })),
    os: isWindows ? { name: "windows" } : maybe(security, { name: "linux" }),
    securityContext: {
      ...(chance(security) ? {} : hardened),
      ...sharedContext(draw, security),
      sysctls: maybe(security * 2, [{ name: one(...SYSCTLS), value: "1" }]),
    },
    ...Object.fromEntries(
      ["hostNetwork", "hostPID", "hostIPC", "hostUsers"].map((field) => [field, maybe(security, true, false)]),
    ),
    volumes: chance(2 * (security + account))
      ? upTo(2, (index) => ({ name: one(`v${index}`, `kube-api-access-${index}`), ...one(...VOLUMES) }))
      : undefined,
    resources: maybe(resources / 2, requirements(draw, 0.6, ["cpu", "memory"])),
    priorityClassName: maybe(scheduling * 2, "low", "high", "", "absent", "system-node-critical"),
    priority: maybe(scheduling / 2, 0, -5, 1000),
    preemptionPolicy: maybe(scheduling / 2, "Never", "PreemptLowerPriority"),
    runtimeClassName: maybe(scheduling * 4, "kata", "gvisor", "runc", "kata", "gvisor", "runc", "absent", ""),
    overhead: maybe(scheduling, {}, { cpu: "250m" }, { cpu: "250m", memory: "1024" }),
    nodeSelector: maybe(scheduling * 2, { pool: "a" }, { pool: "b" }, { pool: "" }, { disk: "ssd" }),
    tolerations: scheduling ? upTo(4, () => toleration(draw)) : undefined,
    serviceAccountName: maybe(account * 3, "robot", "robot", "default", "absent"),
    serviceAccount: maybe(account, "robot"),
    automountServiceAccountToken: maybe(account, true, false),
    imagePullSecrets: maybe(account, [], [{ name: "listed" }], [{ name: "other" }], [{}]),
    nodeName: maybe(account * 3, "node"),
  };
  const annotations = {
    "container.apparmor.security.beta.kubernetes.io/app": maybe(
      security,
      "unconfined",
      "runtime/default",
      "localhost/own",
      "",
    ),
    "container.apparmor.security.beta.kubernetes.io/side": maybe(security / 2, "unconfined"),
    "seccomp.security.alpha.kubernetes.io/pod": maybe(
      security / 2,
      "unconfined",
      "runtime/default",
      "docker/default",
      "localhost/own",
    ),
    "container.seccomp.security.alpha.kubernetes.io/app": maybe(security / 2, "unconfined", "runtime/default"),
    "kubernetes.io/config.mirror": spec.nodeName && maybe(0.3, ""),
    "kubernetes.io/limit-ranger": maybe(resources / 2, "mine"),
  };
  return { metadata: { labels: { app: "web" }, annotations }, spec };
}

export function container(
  draw: Draw,
  name: string,
  { security, resources = 0, account = 0 },
  isWindows = false,
  isInit = false,
) {
  const { chance, maybe, one } = draw;
  const hardened = isWindows ? {} : { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } };
  const handler = () => ({ [one("httpGet", "tcpSocket")]: { port: 80, host: maybe(0.6, "node") } });
  const secret = one("listed", "other");
  const context = {
    ...sharedContext(draw, security / 2),
    privileged: maybe(security / 2, true, false),
    allowPrivilegeEscalation: maybe(security / 2, true, false),
    procMount: maybe(security / 2, "Default", "Unmasked"),
    capabilities: maybe(security, {
      add: maybe(0.8, ["NET_BIND_SERVICE"], ["CHOWN"], ["NET_RAW"], ["CAP_CHOWN"], ["chown"]),
      drop: maybe(0.8, ["ALL"], ["all"]),
    }),
  };
  return {
    name,
    image: "app:1",
    securityContext: { ...(chance(security) ? {} : hardened), ...JSON.parse(JSON.stringify(context)) },
    ports: maybe(security / 2, [{ containerPort: 80, hostPort: maybe(0.7, 0, 80) }]),
    [one("livenessProbe", "readinessProbe", "startupProbe")]: isInit ? undefined : maybe(security / 2, handler()),
    lifecycle: isInit ? undefined : maybe(security / 2, { [one("postStart", "preStop")]: handler() }),
    resources: resources ? requirements(draw, resources, Object.keys(AMOUNTS)) : undefined,
    env: maybe(account, [{ name: "A", valueFrom: { secretKeyRef: { name: secret, key: "k" } } }]),
    envFrom: maybe(account, [{ secretRef: { name: secret } }]),
    volumeMounts: maybe(account / 2, [{ name: "v0", mountPath: "/var/run/secrets/kubernetes.io/serviceaccount" }]),
  };
}

function sharedContext({ maybe }: Draw, rate: number) {
  const types = ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t", "spc_t"].map(
    (type) => ({ type }),
  );
  const drawn = {
    runAsNonRoot: maybe(rate, true, false),
    runAsUser: maybe(rate, 0, 1000),
    seccompProfile: maybe(rate, ...PROFILES),
    appArmorProfile: maybe(rate, ...PROFILES),
    seLinuxOptions: maybe(rate, ...types, { user: "u" }, { role: "r" }, { level: "s0" }),
    windowsOptions: maybe(rate / 2, { hostProcess: true }, { hostProcess: false }),
  };
  return JSON.parse(JSON.stringify(drawn));
}

function requirements({ maybe }: Draw, rate: number, names: string[]) {
  const side = (from, to) =>
    Object.fromEntries(names.map((name) => [name, maybe(rate, ...AMOUNTS[name].slice(from, to))]));
  return { requests: side(0, 7), limits: side(5, 11) };
}
