/** Values at and around the limits of Kubernetes' rules. Addresses are only ever data: every request is a dry run. */

const words = (text: string) => text.split(" ");

export const INTEGERS = [
  ...[-1, 0, 0, 1, 1, 2, 5, 30, 31, 80, 100, 101, 512, 1801, 3601, 30080, 65535, 65536, 86401, 100_001],
  ...[2 ** 31 - 1, 2n ** 63n - 1n],
];

export const QUANTITIES = [
  ...[0, 1, 2, -1, 0.5],
  ...words("0 100m 512m 1500m 0.0001 1n 1e3 1k 64Mi 1Gi 1.5Gi 0.1Gi 2Gi 1Ti -1Mi 7Ei 9E 10E"),
];

export const INTS_OR_STRINGS = [-1, 0, 1, 80, 65536, "", ...words("0% 25% 100% 101% -1% 1.5% 80 http HTTP a--b")];

export const BYTES = ["", "eA==", "e30=", "W10=", "bnVsbA==", "aGVsbG8="];

export const TIMES = ["2020-01-02T03:04:05Z", "2020-01-03T00:00:00Z", "2020-01-02T03:04:05.678901+02:00"];

export const WRONG_TYPES = [
  null,
  null,
  null,
  true,
  1,
  1.5,
  2 ** 31,
  "1",
  "true",
  "",
  [],
  {},
  [null],
  ["a"],
  { a: "b" },
];

export const ODD_STRINGS = [
  ...["", "", "", " ", "a b", " a", "a\n", "é"],
  ...words("a b web a-b a.b a_b A Web 1 1a -a a- a. .a . .. * a/b a/b/c /a a:b a%b a=b a,b example.com/a __proto__"),
  ...[15, 16, 52, 53, 63, 64, 253, 254].map((length) => "a".repeat(length)),
];

const ADDRESSES = words(
  "192.0.2.1 192.0.2.256 192.0.2 192.000.2.1 0.0.0.0 127.0.0.1 169.254.0.1 224.0.0.1 10.96.7.7 None " +
    "2001:db8::1 2001:DB8:0::1 ::1 :: fe80::1 ff02::1 ::ffff:192.0.2.1",
);

const RANGES = [
  " 192.0.2.0/24",
  ...words("192.0.2.0/24 192.0.2.0/25 192.0.2.1/24 192.0.2.0/33 192.000.2.0/24 0.0.0.0/0 192.0.2.1 2001:db8::/64 ::/0"),
];

const RESOURCES = words(
  "cpu memory storage ephemeral-storage hugepages-2Mi hugepages-x pods services requests.cpu limits.memory gpu " +
    "requests.storage requests.hugepages-2Mi count/pods example.com/gpu requests.example.com/gpu kubernetes.io/x",
);

const ANNOTATIONS = words(
  "kubernetes.io/ingress.class service.kubernetes.io/topology-mode service.kubernetes.io/topology-aware-hints " +
    "service.beta.kubernetes.io/load-balancer-source-ranges volume.beta.kubernetes.io/storage-class " +
    "kubernetes.io/service-account.name kubernetes.io/metadata.name controller.kubernetes.io/pod-deletion-cost " +
    "scheduler.alpha.kubernetes.io/critical-pod security.alpha.kubernetes.io/sysctls kubernetes.io/config.mirror " +
    "seccomp.security.alpha.kubernetes.io/pod container.seccomp.security.alpha.kubernetes.io/web " +
    "container.apparmor.security.beta.kubernetes.io/web kubernetes.io/enforce-mountable-secrets " +
    "volume.beta.kubernetes.io/mount-options scheduler.alpha.kubernetes.io/tolerations " +
    "scheduler.alpha.kubernetes.io/taints scheduler.alpha.kubernetes.io/preferAvoidPods",
);

const NODE_LABELS = words(
  "beta.kubernetes.io/os failure-domain.beta.kubernetes.io/zone node-role.kubernetes.io/master kubernetes.io/os a b",
);

const CONDITIONS = words("Ready Approved Denied Failed Complete FailureTarget SuccessCriteriaMet Suspended a/b");

const STRINGS_BY_FIELD: [RegExp, string[]][] = [
  [/IPs?$|^ip$|^addresses$|^nameservers$/, ADDRESSES],
  [/cidrs?$|^except$|Ranges$/i, RANGES],
  [/paths?$/i, words("/ /a a /a/ /a//b /a/./b /a/../b /a/.. /a/. ../a ..a a/b /a%2Fb /A_b /* /a/* /a*")],
  [/^hosts?$|hostname$|^externalName$/i, words("example.com *.example.com a.*.example example.com. 192.0.2.1 a.b:80")],
  [/^url$/, words("https://a.example http://a.example https:// https://u@a.example https://a.example/?q a.example")],
  [/^apiVersion$/, words("v1 apps/v1 apps/ /v1 a/b/c")],
  [/^apiGroups?$/, words("* apps rbac.authorization.k8s.io snapshot.storage.k8s.io")],
  [/^resources$/, words("* */* pods pods/* */scale pods/log")],
  [/^finalizers$/, words("kubernetes orphan foregroundDeletion example.com/keep")],
  [/^operator$/, words("In NotIn Exists DoesNotExist Gt Lt Equal")],
  [/xpression$/, ["true", "1", "'a'", "null", "1 +", "missing", "object.a == 1", "params.a", "variables.missing"]],
  [/^schedule$/, ["@hourly", "@every 1h", "* * * *", "60 * * * *", "*/0 * * * *", "TZ=UTC 0 0 * * *", "0 0 ? JAN MON"]],
  [/^(key|topologyKey)$/, NODE_LABELS],
  [/^annotations$/, ["runtime/default", "unconfined", "localhost/web", "true", "1", "[]", "{}", '[{"key":"a b"}]']],
  [
    /^timeZone$/,
    words("UTC utc Local Europe/Paris europe/paris Asia/Calcutta Asia/calcutta US/Eastern PST EST5EDT +01:00"),
  ],
  [/Indexes$/, words("0 0-2 1,3 3,1 2-2 0-4 1,,2")],
  [/^type$/, CONDITIONS],
  [/^status$/, words("True True False Unknown")],
  [/^propagationPolicy$/, words("Orphan Background Foreground")],
  [/^format$/, words("int32 int64 date uuid url k8s-short-name")],
  [/^image$/, words("web web:latest web:1 registry.example:5000/web WEB web@sha256:0")],
];

const KEYS_BY_FIELD: [RegExp, string[]][] = [
  [/^(limits|requests|hard|capacity|min|max\w*|default\w*|overhead|podFixed|used|allocat\w*)$/, RESOURCES],
  [/^(nodeSelector|matchLabels)$/, NODE_LABELS],
  [/^(annotations|labels)$/, ANNOTATIONS],
  [/data$/i, words("..a tls.crt tls.key username .dockercfg .dockerconfigjson ssh-privatekey")],
];

const lookUp = (table: [RegExp, string[]][], field: string) => table.find(([pattern]) => pattern.test(field))?.[1];

export const stringsFor = (field: string) => lookUp(STRINGS_BY_FIELD, field);

export const keysFor = (field: string) => lookUp(KEYS_BY_FIELD, field);
