import { describe, expect, test } from "vitest";
import { admit, admitted, container, denied, review } from "../objects.ts";
import { claimVolume, dataset, mountOf, reader, SERVERFUL, SERVERLESS, withDatasets } from "./cluster.ts";

const names = (items) => items?.map(({ name }) => name);
const PRIVILEGED = { securityContext: { privileged: true, capabilities: { add: ["SYS_ADMIN", "CHOWN"] } } };
const INIT = { initContainers: [container({ name: "init", volumeMounts: [mountOf("a")] })] };
const needing = (claim) => ({ volumes: [claimVolume(claim)] });

const inject = ({ labels = {}, spec = {}, a = {}, options = {} } = {}) =>
  admitted(reader(["a"], { ...SERVERLESS, ...SERVERFUL, ...labels }, spec), {
    ...withDatasets([dataset("a", a), dataset("b")], options),
    now: () => new Date(1000),
    random: () => 0.5,
  });

test("a dataset becomes a host path that a sidecar fills", async () => {
  const { metadata, spec } = await inject({ a: { attributes: { fluid_sub_path: "train" } } });

  expect(names(spec.containers)).toEqual(["fluid-fuse-0", "app"]);
  expect(names(spec.volumes)).toEqual(["a", "alluxio-fuse-mount-0", "alluxio-fuse-device-0"]);
  expect(names(spec.containers[0].volumeMounts)).toEqual(names(spec.volumes).slice(1));
  expect(spec.volumes[0]).toEqual({ name: "a", hostPath: { path: "/mnt/a/alluxio-fuse/train", type: "" } });
  expect(spec.containers[0].lifecycle.postStart.exec.command[2]).toContain("holds '/alluxio-fuse-mount' 'train'");
  expect(spec.containers[1]).toMatchObject({ volumeMounts: [{ mountPropagation: "HostToContainer" }] });
  expect([spec.affinity, spec.containers[1].lifecycle]).toEqual([undefined, undefined]);
  expect(metadata.labels).toMatchObject({
    "dataset-name.sidecar.fluid.io/fluid-fuse-0": "a",
    "dataset-namespace.sidecar.fluid.io/fluid-fuse-0": "default",
    "done.sidecar.fluid.io/inject": "true",
    "fluid.io/managed-by": "fluid",
  });
});

test.each([
  { name: "sorts the claims", claims: ["b", "a"], want: { "fluid-fuse-1": "b", "fluid-fuse-0": "a" } },
  { name: "counts existing sidecars", claims: ["a"], existing: "fluid-fuse-own", want: { "fluid-fuse-1": "a" } },
  { name: "passes over a taken name", claims: ["a"], existing: "fluid-fuse-1", want: { "fluid-fuse-2": "a" } },
  {
    name: "serves a client's own dataset first",
    claims: ["a"],
    a: needing("b"),
    want: { "fluid-fuse-1": "b", "fluid-fuse-0": "a" },
  },
  {
    name: "serves a shared dataset again for a later client",
    claims: ["a", "b"],
    b: needing("a"),
    want: { "fluid-fuse-2": "a", "fluid-fuse-1": "b", "fluid-fuse-0": "a" },
  },
])("numbering $name", async ({ claims, existing, a, b, want }) => {
  const sent = reader(claims, SERVERLESS);
  if (existing) sent.spec.containers.push(container({ name: existing }));

  const { metadata, spec } = await admitted(sent, withDatasets([dataset("a", a), dataset("b", b)]));

  const sidecars = names(spec.containers).slice(0, -sent.spec.containers.length);
  expect(sidecars.map((name) => [name, metadata.labels[`dataset-name.sidecar.fluid.io/${name}`]])).toEqual(
    Object.entries(want),
  );
  expect(spec.volumes.filter((volume) => volume.persistentVolumeClaim)).toEqual([]);
});

test.each([
  { datasets: [{ ...dataset("a"), daemonSet: undefined }], text: 'DaemonSet "a-fuse" does not exist' },
  { datasets: [{ ...dataset("a"), volume: undefined }], text: 'PersistentVolume "default-a" does not exist' },
  { datasets: [dataset("a", { attributes: { fluid_path: "" } })], text: "no CSI attribute fluid_path" },
  { datasets: [dataset("a", { attributes: { mount_type: "other" } })], text: "does not mount thin-fuse-mount" },
  { datasets: [dataset("a", needing("a"))], text: 'claim "a", which closes a cycle' },
  {
    datasets: [dataset("a", needing("b")), dataset("b", needing("c")), dataset("c", needing("a"))],
    text: "closes a cycle",
  },
])("refuses with '$text'", async ({ datasets, text }) => {
  expect(await admit(reader(["a"], SERVERLESS), withDatasets(datasets))).toMatchObject(denied(text, 500));
});

test("a volume whose name is taken gets another", async () => {
  const { spec } = await inject({
    spec: { volumes: [claimVolume("a"), { name: "alluxio-fuse-mount-0", emptyDir: {} }] },
  });
  expect(spec.volumes.find(({ name }) => name === spec.containers[0].volumeMounts[0].name).hostPath.path).toBe(
    "/mnt/a",
  );
});

test("an init container gets a placeholder without hooks or probes", async () => {
  const client = { readinessProbe: { exec: { command: ["true"] } } };
  const { spec } = await inject({ spec: INIT, a: { client }, labels: { "app.poststart.fluid.io/inject": "true" } });

  expect(spec.initContainers).toMatchObject([
    { name: "init-fluid-fuse-0", command: ["sleep"], args: ["2s"] },
    { name: "init" },
  ]);
  expect(spec.containers[1].lifecycle.postStart.exec.command[2]).toContain("wait_until 10 mounted '/a'");
});

test("an application keeps its own hook", async () => {
  const lifecycle = { postStart: { exec: { command: ["own"] } } };
  const containers = [container({ lifecycle, volumeMounts: [mountOf("a")] })];
  const { spec } = await inject({ spec: { containers }, labels: { "app.poststart.fluid.io/inject": "true" } });
  expect(spec.containers[1].lifecycle).toEqual(lifecycle);
});

test("a native sidecar serves both kinds of container", async () => {
  const { spec } = await inject({ spec: INIT, options: { nativeSidecar: true } });
  expect(spec.initContainers).toMatchObject([
    { name: "fluid-fuse-0", restartPolicy: "Always", lifecycle: {} },
    { name: "init" },
  ]);
  expect(names(spec.containers)).toEqual(["app"]);
});

test("labels keep the cache and drop the hook", async () => {
  const { spec } = await inject({
    labels: { "cachedir.sidecar.fluid.io/inject": "true", "fuse.sidecar.poststart.fluid.io/inject": "false" },
  });
  expect(names(spec.volumes)).toContain("cache-dir-0");
  expect(spec.containers[0].lifecycle).toBeUndefined();
});

test("an unprivileged sidecar has no host access", async () => {
  const { spec } = await inject({
    a: { client: PRIVILEGED },
    labels: { "unprivileged.sidecar.fluid.io/inject": "true" },
  });
  expect(names(spec.volumes)).toEqual(["a"]);
  expect(spec.containers[0].securityContext).toEqual({ capabilities: { add: ["CHOWN"] } });
});

test("random-suffix moves the mount and the dataset together", async () => {
  const { spec } = await inject({
    spec: { annotations: { "default.fuse-sidecar.fluid.io/host-mount-path-mode": "random-suffix" } },
  });
  const directory = "/mnt/a/web/1000000-80000000";
  expect(spec.volumes.map(({ hostPath }) => hostPath.path)).toEqual([
    `${directory}/alluxio-fuse`,
    directory,
    "/dev/fuse",
  ]);
});

test.each([
  { scrapeTarget: "MountPod", ports: ["rpc"], scrape: undefined },
  { scrapeTarget: "MountPod,Sidecar", ports: ["rpc", "fuse-metrics"], scrape: "true" },
  { scrapeTarget: "All", own: "false", ports: ["rpc", "fuse-metrics"], scrape: "false" },
])("Jindo scraped at $scrapeTarget keeps $ports", async ({ scrapeTarget, own, ports, scrape }) => {
  const key = "prometheus.fuse.fluid.io/scrape";
  const client = {
    ports: [
      { name: "rpc", containerPort: 1 },
      { name: "fuse-metrics", containerPort: 2 },
    ],
  };
  const jindo = {
    type: "jindo",
    kind: "JindoRuntime",
    suffix: "jindofs-fuse",
    mount: "jindofs-fuse-mount",
    attributes: { mount_type: "jindo" },
  };
  const a = { ...jindo, client, runtime: { spec: { fuse: { metrics: { scrapeTarget } } } } };

  const { metadata, spec } = await inject({ a, spec: { annotations: { [key]: own } } });

  expect([names(spec.containers[0].ports), metadata.annotations[key]]).toEqual([ports, scrape]);
});

test("a webhook's patch leaves newer fields alone", async () => {
  const sent = reader(["a"], SERVERLESS, { fromTheFuture: true });
  sent.spec.containers[0].alsoNew = true;
  const { allowed, patch } = await review("/mutate", sent, withDatasets([dataset("a")]));
  expect(allowed).toBe(true);
  expect(patch.filter(({ op }) => op !== "add")).toEqual([
    { op: "remove", path: "/spec/volumes/0/persistentVolumeClaim" },
  ]);
});

describe("the file prefetcher", () => {
  const STATUS = "fluid-file-prefetcher-status-vol";
  const options = withDatasets([dataset("a"), dataset("b")]);
  const asking = (settings, labels = SERVERFUL) => {
    const entries = Object.entries({ inject: "true", ...settings }).map(([key, value]) => [
      `file-prefetcher.fluid.io/${key}`,
      value,
    ]);
    return reader(["b", "a"], labels, { annotations: Object.fromEntries(entries) });
  };
  const environment = ({ env }) =>
    Object.fromEntries(env.map(({ name, value }) => [name.replace("FILE_PREFETCHER_", ""), value]));

  test("reads every dataset before the application starts, and is added once", async () => {
    const first = await admitted(asking({}), options);
    const [prefetcher, app] = first.spec.containers;

    expect(environment(prefetcher)).toEqual({
      FILE_LIST: "/data/a/**;/data/b/**",
      ASYNC_PREFETCH: "false",
      TIMEOUT_SECONDS: "120",
    });
    expect(prefetcher.volumeMounts.map(({ mountPath }) => mountPath)).toEqual([
      "/data/a",
      "/data/b",
      "/tmp/fluid-file-prefetcher/status",
    ]);
    expect(prefetcher.lifecycle.postStart.exec.command[2]).toContain("wait_until 120 test -e");
    expect(names(app.volumeMounts)).not.toContain(STATUS);
    expect(await review("/mutate", first, options)).toMatchObject({ patch: [] });
  });

  test("follows its annotations, and comes after the FUSE sidecars", async () => {
    const settings = {
      image: "own:1",
      "async-prefetch": "true",
      "prefetch-timeout-seconds": "5",
      "extra-envs": "A=1 B=x=y",
      "file-list": "pvc://a/x/../../*.bin;pvc://absent;s3://b",
    };
    const { spec } = await admitted(asking(settings, SERVERLESS), options);
    const [, , prefetcher, app] = spec.containers;

    expect([prefetcher.name, prefetcher.image, prefetcher.lifecycle]).toEqual([
      "fluid-file-prefetcher",
      "own:1",
      undefined,
    ]);
    expect(environment(prefetcher)).toEqual({
      FILE_LIST: "/data/a/*.bin",
      ASYNC_PREFETCH: "true",
      TIMEOUT_SECONDS: "5",
      A: "1",
      B: "x=y",
    });
    expect(names(app.volumeMounts)).toContain(STATUS);
  });

  test("is not added without a usable entry", async () => {
    expect(names((await admitted(asking({ "file-list": "pvc://absent" }), options)).spec.containers)).toEqual(["app"]);
  });

  test.each(["async-prefetch", "prefetch-timeout-seconds", "extra-envs"])("refuses a malformed %s", async (key) => {
    expect(await admit(asking({ [key]: "1; reboot" }), options)).toMatchObject(denied(key, 500));
  });
});
