import { describe, expect, test } from "vitest";
import { podSecurity } from "../../src/plugins/index.ts";
import { ALLOWED, admit, admitted, container, denied, objectOf, pod, review } from "./objects.ts";

const PREFIX = "pod-security.kubernetes.io/";
const SAFE = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ["ALL"] },
  runAsNonRoot: true,
  seccompProfile: { type: "RuntimeDefault" },
};

const hardened = ({ context = {}, app = {}, spec = {}, annotations = undefined }) =>
  pod({ containers: [container({ securityContext: { ...SAFE, ...context }, ...app })], ...spec }, { annotations });

function namespace(modes) {
  const labels = Object.fromEntries(Object.entries(modes).map(([mode, value]) => [PREFIX + mode, value]));
  return objectOf("v1/Namespace", "default", { metadata: { labels } });
}

const labelled = (modes) => ({ resources: [namespace(modes)] });
const sysctl = (name) => ({ spec: { securityContext: { sysctls: [{ name, value: "1" }] } } });
const adding = (name) => ({ context: { capabilities: { drop: ["ALL"], add: [name] } } });
const WINDOWS = { spec: { os: { name: "windows" } }, app: { securityContext: { runAsNonRoot: true } } };
const UNMASKED = { context: { procMount: "Unmasked" }, spec: { hostUsers: false } };
const PROBE = { app: { livenessProbe: { tcpSocket: { port: 80, host: "elsewhere" } } } };
const APP_ARMOR = { "container.apparmor.security.beta.kubernetes.io/app": "unconfined" };
const SECCOMP = { "seccomp.security.alpha.kubernetes.io/pod": "unconfined" };

test.each([
  ["restricted:latest", {}, ""],
  ["privileged:latest", { context: { privileged: true } }, ""],
  ["baseline:latest", { context: { privileged: true } }, "privileged"],
  ["baseline:latest", { spec: { hostPID: true } }, "host namespaces"],
  ["baseline:latest", { app: { ports: [{ containerPort: 80, hostPort: 80 }] } }, "hostPort"],
  ["baseline:latest", { spec: { securityContext: { windowsOptions: { hostProcess: true } } } }, "hostProcess"],
  ["baseline:v1.33", PROBE, ""],
  ["baseline:v1.34", PROBE, "probe or lifecycle host"],
  ["baseline:latest", { spec: { volumes: [{ name: "v", hostPath: { path: "/" } }] } }, "hostPath volumes"],
  ["restricted:latest", { spec: { volumes: [{ name: "v", hostPath: { path: "/" } }] } }, "restricted volume types"],
  ["restricted:latest", { spec: { volumes: [{ name: "v", sourceFromTheFuture: {} }] } }, "restricted volume types"],
  ["restricted:latest", { spec: { volumes: [{ name: "v", emptyDir: {} }] } }, ""],
  ["baseline:latest", adding("CHOWN"), ""],
  ["baseline:latest", adding("NET_RAW"), "non-default capabilities"],
  ["restricted:v1.21", adding("NET_RAW"), "non-default capabilities"],
  ["restricted:v1.22", adding("CHOWN"), "unrestricted capabilities"],
  ["restricted:latest", adding("NET_BIND_SERVICE"), ""],
  ["restricted:latest", { context: { capabilities: {} } }, "unrestricted capabilities"],
  ["baseline:latest", { context: { appArmorProfile: { type: "Unconfined" } } }, "forbidden AppArmor profile"],
  [
    "baseline:latest",
    { annotations: APP_ARMOR, context: { appArmorProfile: { type: "Unconfined" } } },
    "forbidden AppArmor profiles",
  ],
  ["baseline:v1.30", { context: { seLinuxOptions: { type: "container_engine_t" } } }, "seLinuxOptions"],
  ["baseline:v1.31", { context: { seLinuxOptions: { type: "container_engine_t" } } }, ""],
  ["baseline:latest", { context: { seLinuxOptions: { user: "root" } } }, "seLinuxOptions"],
  ["baseline:v1.18", { annotations: SECCOMP }, "seccompProfile"],
  ["baseline:v1.19", { annotations: SECCOMP }, ""],
  ["baseline:latest", { context: { seccompProfile: { type: "Unconfined" } } }, "seccompProfile"],
  ["restricted:latest", { context: { seccompProfile: undefined } }, "seccompProfile"],
  [
    "restricted:latest",
    { context: { seccompProfile: undefined, runAsNonRoot: undefined }, spec: { securityContext: SAFE } },
    "",
  ],
  ["baseline:v1.31", sysctl("net.ipv4.tcp_rmem"), "forbidden sysctls"],
  ["baseline:v1.32", sysctl("net.ipv4.tcp_rmem"), ""],
  ["baseline:latest", sysctl("constructor"), "forbidden sysctls"],
  ["baseline:v1.34", UNMASKED, "procMount"],
  ["baseline:v1.35", UNMASKED, ""],
  ["restricted:v1.35", UNMASKED, "procMount"],
  ["restricted:v1.7", { context: { allowPrivilegeEscalation: undefined } }, ""],
  ["restricted:v1.8", { context: { allowPrivilegeEscalation: undefined } }, "allowPrivilegeEscalation != false"],
  ["restricted:latest", { context: { runAsNonRoot: undefined } }, "runAsNonRoot != true"],
  ["restricted:latest", { spec: { securityContext: { runAsNonRoot: false } } }, "runAsNonRoot != true"],
  ["restricted:v1.22", { context: { runAsUser: 0 } }, ""],
  ["restricted:v1.23", { context: { runAsUser: 0 } }, "runAsUser=0"],
  ["restricted:v1.35", { context: { runAsUser: 0, runAsNonRoot: false }, spec: { hostUsers: false } }, ""],
  ["restricted:v1.24", WINDOWS, "allowPrivilegeEscalation != false, unrestricted capabilities, seccompProfile"],
  ["restricted:v1.25", WINDOWS, ""],
])("%s finds in %j: '%s'", async (standard, changes, checks) => {
  const [level, version] = standard.split(":");
  const { status } = await review("/validate", hardened(changes), { plugins: [podSecurity({ level, version })] });
  const found = status?.message.replace(`pod-security: the pod violates PodSecurity "${standard}": `, "");
  expect(found?.replace(/ \([^()]*\)/g, "") ?? "").toBe(checks);
});

const rooted = pod({ hostPID: true });
const template = { metadata: { labels: { app: "web" } }, spec: { ...rooted.spec } };
const job = { template: { spec: { ...rooted.spec, restartPolicy: "Never" } } };
const CONTROLLERS = [
  objectOf("apps/v1/Deployment", "web", { spec: { selector: { matchLabels: { app: "web" } }, template } }),
  objectOf("batch/v1/CronJob", "web", { spec: { schedule: "@daily", jobTemplate: { spec: job } } }),
  objectOf("v1/PodTemplate", "web", { template }),
];
const warning = (standard) => [expect.stringContaining(`would violate PodSecurity "${standard}": host namespaces`)];

describe("by namespace labels", () => {
  test.each([
    { modes: {}, want: { allowed: true, warnings: [] } },
    { modes: { enforce: "baseline" }, want: { ...denied('violates PodSecurity "baseline:latest"'), warnings: [] } },
    { modes: { enforce: "typo", "enforce-version": "1.2" }, want: denied('"restricted:latest"') },
    {
      modes: { warn: "baseline", "warn-version": "v1.30" },
      want: { allowed: true, warnings: warning("baseline:v1.30") },
    },
    { modes: { warn: "typo" }, want: { allowed: true, warnings: [] } },
    {
      modes: { audit: "baseline" },
      want: {
        warnings: [],
        auditAnnotations: { "pod-security.kubernetes.io/audit-violations": warning("baseline:latest")[0] },
      },
    },
  ])("$modes", async ({ modes, want }) => {
    expect(await admit(rooted, labelled(modes))).toMatchObject(want);
  });

  test.each(CONTROLLERS)("a $kind gets a warning at the enforced level", async (controller) => {
    const result = await admit(controller, labelled({ enforce: "baseline", "enforce-version": "v1.30" }));
    expect(result).toMatchObject({ allowed: true, warnings: warning("baseline:v1.30") });
  });

  test("a version newer than the server's means the server's", async () => {
    const options = { ...labelled({ enforce: "baseline", "enforce-version": "v1.99" }), kubernetesVersion: "1.33" };
    expect(await admit(hardened(PROBE), options)).toMatchObject(ALLOWED);
  });

  test.each([
    { name: "a new label", edit: (next) => (next.metadata.labels = { a: "b" }), want: ALLOWED },
    { name: "a new image", edit: (next) => (next.spec.containers[0].image = "app:2"), want: denied("host namespaces") },
    {
      name: "a debug container",
      subResource: "ephemeralcontainers",
      edit: (next) => (next.spec.ephemeralContainers = [container({ name: "debug" })]),
      want: denied("host namespaces"),
    },
  ])("an older pod with $name", async ({ edit, subResource, want }) => {
    const oldObject = await admitted(rooted);
    const next = structuredClone(oldObject);
    edit(next);
    expect(await admit(next, labelled({ enforce: "baseline" }), { oldObject, subResource })).toMatchObject(want);
  });

  test.each([
    { modes: { enforce: "baseline", "warn-version": "v1.0" }, want: ALLOWED },
    { modes: { audit: "Baseline" }, want: denied(`metadata.labels[${PREFIX}audit]`, 422) },
    { modes: { "enforce-version": "v1.01" }, want: denied(`metadata.labels[${PREFIX}enforce-version]`, 422) },
    { modes: { audit: "typo", warn: "baseline" }, old: { audit: "typo" }, want: ALLOWED },
    { modes: { audit: "other" }, old: { audit: "typo" }, want: denied('"other"', 422) },
  ])("a Namespace labelled $modes, after $old", async ({ modes, old, want }) => {
    expect(await admit(namespace(modes), {}, { oldObject: old && namespace(old) })).toMatchObject(want);
  });
});

describe("for a fleet", () => {
  const plugins = [podSecurity({ level: "baseline", exemptRuntimeClasses: ["sandbox"] })];

  test("a namespace cannot opt out", async () => {
    expect(await review("/validate", rooted, { plugins, ...labelled({ enforce: "privileged" }) })).toMatchObject(
      denied("host namespaces"),
    );
  });

  test("a controller gets a warning", async () => {
    expect(await review("/validate", CONTROLLERS[0], { plugins })).toMatchObject({
      allowed: true,
      warnings: warning("baseline:latest"),
    });
  });

  test("an exempt RuntimeClass passes", async () => {
    expect(await review("/validate", pod({ hostPID: true, runtimeClassName: "sandbox" }), { plugins })).toMatchObject(
      ALLOWED,
    );
  });

  test("a privileged debug container is refused by name", async () => {
    const debugged = pod({
      ephemeralContainers: [container({ name: "debug", securityContext: { privileged: true } })],
    });
    const fields = { oldObject: pod(), subResource: "ephemeralcontainers" };
    expect(await review("/validate", debugged, { plugins }, fields)).toMatchObject(
      denied('privileged (container "debug"'),
    );
  });
});
