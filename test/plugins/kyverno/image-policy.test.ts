import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createAdmission } from "../../../src/index.ts";
import "../../../src/testing/vitest.ts";
import { configMap, pod } from "../../support/objects.ts";
import { envelope, keyPair, startRegistry } from "../images/registry.ts";

const registry = await startRegistry();
afterAll(registry.close);

const [key, stranger] = [keyPair(), keyPair()];
const digests = Object.fromEntries(
  ["tag", "bundle", "stranger", "unsigned"].map((name) => [name, registry.push(name)]),
);
registry.sign("tag", "tag", digests.tag, key);
registry.sign("bundle", "bundle", digests.bundle, key);
registry.sign("tag", "stranger", digests.stranger, stranger);
registry.attest(
  "tag",
  "tag",
  digests.tag,
  envelope(key, digests.tag, "https://cyclonedx.org/bom", { bomFormat: "CycloneDX" }),
);

const ctlog = { insecureIgnoreTlog: true };
const SIGNED = "images.containers.map(image, verifyImageSignatures(image, [attestors.ours])).all(count, count > 0)";
const policy = (spec = {}, name = "signed") => ({
  apiVersion: "policies.kyverno.io/v1",
  kind: "ImageValidatingPolicy",
  metadata: { name },
  spec: {
    matchConstraints: {
      resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
    },
    matchImageReferences: [{ glob: `${registry.host}/*` }],
    attestors: [{ name: "ours", cosign: { key: { data: key.pem }, ctlog } }],
    validations: [{ expression: SIGNED, message: "sign it" }],
    ...spec,
  },
});
const imageOf = (name) => `${registry.host}/${name}:1`;
const podOf = (name, more = {}) => pod({ containers: [{ name: "app", image: imageOf(name) }], ...more });
const judge = async (object, ...resources): Promise<any> => (await createAdmission({ resources })).admit({ object });

test.each(["tag", "bundle"])("an image with a signature in a %s is admitted and pinned", async (name) => {
  expect((await judge(podOf(name), policy())).object.spec.containers[0].image).toBe(
    `${imageOf(name)}@${digests[name]}`,
  );
});

test.each([
  ["unsigned", /sign it .*not signed/],
  ["stranger", /sign it .*not made with a trusted key/],
  ["absent", /has no 1 in absent/],
])("the image %s is denied with the cause", async (name, message) => {
  expect(await judge(podOf(name), policy())).toBeDenied({ by: "signed", message });
});

test("an image that it does not match is left alone", async () => {
  expect((await judge(pod(), policy())).object.spec.containers[0].image).toBe("images.example/web:1");
});

test("another spelling of the registry is matched", async () => {
  const image = imageOf("unsigned").replace("127.0.0.1", "127.1");
  expect(await judge(pod({ containers: [{ name: "app", image }] }), policy())).toBeDenied({ message: "not signed" });
});

test("a matched image that no expression verified is denied, unless that is not required", async () => {
  const object = podOf("tag", { initContainers: [{ name: "init", image: imageOf("unsigned") }] });
  expect(await judge(object, policy())).toBeDenied({ message: "no policy has verified" });
  expect(await judge(object, policy({ validationConfigurations: { required: false } }))).toBeAdmitted();
});

test("one policy may require what another verifies", async () => {
  const requiring = policy({ attestors: [], validations: [{ expression: "true" }] }, "all-verified");
  expect(await judge(podOf("tag"), requiring, policy())).toBeAdmitted();
});

test("a tag is refused where it is not to be pinned", async () => {
  expect(await judge(podOf("tag"), policy({ validationConfigurations: { mutateDigest: false } }))).toBeDenied({
    message: "has no digest",
  });
});

test("a controller's template is judged too", async () => {
  const labels = { app: "web" };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podOf("unsigned").spec } };
  const deployment = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec };
  expect(await judge(deployment, policy())).toBeDenied({ message: "not signed" });
});

test.each([
  ["tag", "CycloneDX", true],
  ["tag", "SPDX", false],
  ["bundle", "CycloneDX", false],
])("the attestation of %s, which should be %s", async (name, format, allowed) => {
  const validations = [
    { expression: "images.containers.all(i, verifyAttestationSignatures(i, attestations.sbom, [attestors.ours]) > 0)" },
    { expression: `images.containers.all(i, extractPayload(i, attestations.sbom).predicate.bomFormat == '${format}')` },
  ];
  const attestations = [{ name: "sbom", intoto: { type: "cyclonedx" } }];
  expect((await judge(podOf(name), policy({ attestations, validations }))).allowed).toBe(allowed);
});

test("a key may come from an expression, and a signature may need annotations", async () => {
  const expression = "resource.Get('v1', 'configmaps', 'default', 'settings').data.key";
  const trusting = (annotations) =>
    policy({ attestors: [{ name: "ours", cosign: { key: { expression }, ctlog, annotations } }] });
  const keys = configMap({ key: key.pem });
  expect(await judge(podOf("tag"), keys, trusting({}))).toBeAdmitted();
  expect(await judge(podOf("tag"), keys, trusting({ team: "a" }))).toBeDenied({
    message: "lacks the annotation team=a",
  });
});

test("a registry that no glob names is not asked", async () => {
  const asked = registry.requests.length;
  const matchImageReferences = [{ expression: "ref.endsWith(':1')" }];
  expect(await judge(podOf("tag"), policy({ matchImageReferences }))).toBeDenied({ message: "allowedHosts" });
  expect(registry.requests).toHaveLength(asked);
});

test.each([
  ["Fail", false],
  ["Ignore", true],
])("a registry that is out of order follows the failure policy %s", async (failurePolicy, allowed) => {
  registry.intercept = (_, response) => response.writeHead(503).end();
  const result = await judge(podOf("tag"), policy({ failurePolicy }));
  registry.intercept = () => false;
  expect(result.allowed).toBe(allowed);
});

describe("under the failure policy Ignore", () => {
  afterEach(() => void (registry.intercept = () => false));
  const tolerant = (spec = {}) => policy({ failurePolicy: "Ignore", ...spec });
  const podWith = (...images) => pod({ containers: images.map((image, index) => ({ name: `c${index}`, image })) });
  const failWhen = (isDown) =>
    (registry.intercept = ({ url }, response) => isDown(url) && response.writeHead(503).end());

  test.each([
    ["a tag that is not there", imageOf("absent"), "has no 1 in absent"],
    ["a digest of another sort", `${registry.host}/unsigned@sha512:${"0".repeat(128)}`, "not the name of an image"],
    ["a registry that may not be asked", "registry.example/app:1", "allowedHosts"],
  ])("%s is a violation", async (_, image, message) => {
    const matchImageReferences = [{ glob: `${registry.host}/*` }, { expression: "true" }];
    expect(await judge(podWith(image), tolerant({ matchImageReferences }))).toBeDenied({ message });
  });

  test.each([imageOf("down"), `${imageOf("down")}@${digests.tag}`])("an outage excuses only %s", async (down) => {
    failWhen((url) => url.includes("/down/"));
    expect(await judge(podWith(down, imageOf("unsigned")), tolerant())).toBeDenied({ message: "not signed" });
    const { object } = await judge(podWith(imageOf("tag"), down), tolerant());
    expect(object?.spec.containers[0].image).toBe(`${imageOf("tag")}@${digests.tag}`);
  });

  test("a registry that hangs excuses only its own images, however many", async () => {
    const slow = await startRegistry();
    onTestFinished(slow.close);
    slow.intercept = () => true;
    const matchImageReferences = [registry, slow].map(({ host }) => ({ glob: `${host}/*` }));
    const { admit } = await createAdmission({ resources: [tolerant({ matchImageReferences })] });
    const waiting = Array.from({ length: 20 }, (_, index) => `${slow.host}/app:${index}`);
    const result = await admit({ object: podWith(...waiting, imageOf("unsigned")) }, { timeoutMs: 3000 });
    expect(result).toBeDenied({ message: "not signed" });
  });

  test.each(["app:1", `app@${digests.tag}`])(
    "the outage of a registry under a wildcard does not excuse %s",
    async (name) => {
      vi.stubGlobal("fetch", async () => new Response("", { status: 503 }));
      onTestFinished(() => void vi.unstubAllGlobals());
      const anyHost = tolerant({ matchImageReferences: [{ glob: "*.example/*" }] });
      expect(await judge(podWith(`registry.example/${name}`), anyHost)).toBeDenied({ message: "without a wildcard" });
    },
  );

  test("more images than can be asked about at once are a violation", async () => {
    const images = Array.from({ length: 101 }, (_, index) => `${registry.host}/tag:${index}@${digests.tag}`);
    expect(await judge(podWith(...images), tolerant())).toBeDenied({ message: "at most 100" });
  });

  test("an outage that ends between the phases is no violation", async () => {
    let calls = 0;
    failWhen(() => calls++ === 0);
    expect(await judge(podOf("tag"), tolerant())).toBeAdmitted();
  });
});

test("an outage is named even by a policy that has read credentials", async () => {
  const data = { ".dockerconfigjson": btoa('{"auths":{}}') };
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { namespace: "kyverno", name: "pull" }, data };
  registry.intercept = (_, response) => response.writeHead(503).end();
  const result = await judge(podOf("tag"), secret, policy({ credentials: { secrets: ["pull"] } }));
  registry.intercept = () => false;
  expect(result).toBeDenied({ message: "out of order (503)" });
});

test.each(["docker.io/library/nginx:1", "index.docker.io/nginx:1"])("the glob nginx* takes %s", async (image) => {
  const matchImageReferences = [{ glob: "nginx*" }];
  const spec = {
    matchImageReferences,
    validationConfigurations: { mutateDigest: false, verifyDigest: false },
    validations: [{ expression: "size(images.containers) == 0" }],
  };
  expect(await judge(pod({ containers: [{ name: "app", image }] }), policy(spec))).toBeDenied({ by: "signed" });
});

test.each([
  [{ notary: { certs: {} } }, "notary: Postern verifies only cosign's"],
  [{ cosign: { key: { kms: "awskms:///a" } } }, "calls no KMS"],
  [{ cosign: { key: { data: key.pem } } }, "set ctlog.insecureIgnoreTlog"],
  [{ cosign: { key: { data: "k8s://a/b" }, ctlog } }, "expected the text of a public key"],
  [{ cosign: { keyless: { identities: [{ issuer: "a", subject: "b" }] } } }, "fetches no trusted root"],
])("the attestor %j stops the load", async (attestor, fault) => {
  await expect(
    createAdmission({ resources: [policy({ attestors: [{ name: "ours", ...attestor }] })] }),
  ).rejects.toThrow(fault);
});
