import fc from "fast-check";
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { createAdmission } from "../../../src/index.ts";
import { verifyImages } from "../../../src/plugins/index.ts";
import "../../../src/testing/vitest.ts";
import { pod } from "../../support/objects.ts";
import { base64, envelope, keyPair, type Registry, startRegistry } from "./registry.ts";

const FORMATS = ["tag", "bundle"] as const;
const [key, stranger] = [keyPair(), keyPair()];

let registry: Registry;
let digest: string;
let image: string;
beforeEach(async () => {
  registry = await startRegistry();
  digest = registry.push("team/app");
  image = `${registry.host}/team/app:1`;
});
afterEach(() => registry.close());

const podOf = (...images) => pod({ containers: images.map((each, index) => ({ name: `c${index}`, image: each })) });
const pluginWith = (rule = {}, options = {}) =>
  verifyImages({ rules: [{ images: [`${registry.host}/team/*`], publicKeys: [key.pem], ...rule }], ...options });
const admissionWith = (rule = {}, options = {}, more = {}) =>
  createAdmission({ plugins: [pluginWith(rule, options)], ...more });
const judge = async (rule = {}, options = {}, object = podOf(image)): Promise<any> =>
  (await admissionWith(rule, options)).admit({ object });
const answer =
  (status, headers = {}) =>
  (_, response) =>
    response.writeHead(status, headers).end();

describe.each(FORMATS)("a signature in a %s", (format) => {
  test("admits the image, and pins its digest", async () => {
    registry.sign(format, "team/app", digest, key);
    expect((await judge()).object.spec.containers[0].image).toBe(`${image}@${digest}`);
  });

  test.each([
    ["another key's", () => registry.sign(format, "team/app", digest, stranger), "not made with a trusted key"],
    [
      "one for another digest",
      () => registry.sign(format, "team/app", digest, key, registry.push("team/app", "2")),
      "made for another digest",
    ],
    ["none", () => {}, "it is not signed"],
    [
      "an attestation in its place",
      () => registry.attest(format, "team/app", digest, envelope(key, digest, "urn:scan")),
      "not signed",
    ],
  ])("is missed where there is %s", async (_, arrange, message) => {
    arrange();
    expect(await judge()).toBeDenied({ code: 403, by: "verify-images", field: "spec.containers[0].image", message });
  });

  test("counts among others that do not", async () => {
    for (const each of [stranger, key, stranger]) registry.sign(format, "team/app", digest, each);
    registry.attachTagged("team/app", digest, "sig", "no JSON");
    expect(await judge()).toBeAdmitted();
  });

  test("does not count if its content is not what its digest says", async () => {
    registry.sign(format, "team/app", digest, key);
    for (const [path, text] of registry.content) if (path.includes("/blobs/")) registry.content.set(path, `${text} `);
    expect(await judge()).toBeDenied({ message: "has another digest" });
  });

  test.each([
    ["P-384", keyPair("ec", { namedCurve: "P-384" }, "sha384")],
    ["P-521", keyPair("ec", { namedCurve: "P-521" })],
    ["RSA", keyPair("rsa", { modulusLength: 2048 })],
    ["Ed25519", keyPair("ed25519", {}, null)],
  ])("may be made with %s", async (_, other) => {
    registry.sign(format, "team/app", digest, other);
    expect(await judge({ publicKeys: [key.pem, other.pem.replaceAll("\n", "\r\n")] })).toBeAdmitted();
  });

  test.each([
    [{ critical: 0 }, key, undefined],
    [{ critical: 2 }, key, "does not meet the condition predicate.critical == 0"],
    [{}, key, "no such key"],
    [{ critical: 0 }, stranger, "not made with a trusted key"],
  ])("may need an attestation beside it: %j", async (predicate, signer, message) => {
    registry.sign(format, "team/app", digest, key);
    registry.attest(format, "team/app", digest, envelope(signer, digest, "urn:scan", predicate));
    const result = await judge({ attestations: [{ predicateType: "urn:scan", condition: "predicate.critical == 0" }] });
    if (message) expect(result).toBeDenied({ message });
    else expect(result).toBeAdmitted();
  });
});

test("a bundle is found under the fallback tag", async () => {
  registry.close();
  registry = await startRegistry({ hasReferrersApi: false });
  registry.sign("bundle", "team/app", registry.push("team/app"), key);
  expect(await judge({}, {}, podOf(`${registry.host}/team/app:1`))).toBeAdmitted();
});

test("no content of a registry's admits an unsigned image, or is a failure that a policy could ignore", async () => {
  const { admit } = await admissionWith({}, { failurePolicy: "Ignore" });
  const field = fc.constantFrom("layers", "manifests", "digest", "annotations", "critical", "dsseEnvelope", "payload");
  const value = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("node"), { maxLength: 2 }),
      fc.dictionary(field, tie("node")),
    ),
  })).node;
  const isDenied = async (content) => {
    for (const path of registry.content.keys()) if (/\.sig|referrers/.test(path)) registry.content.delete(path);
    registry.attachTagged("team/app", digest, "sig", JSON.stringify(content), content as any);
    registry.attachBundle("team/app", digest, { dsseEnvelope: content });
    return !(await admit({ object: podOf(`${image}@${digest}`) })).allowed;
  };
  await fc.assert(fc.asyncProperty(value, isDenied), { seed: 1, numRuns: 40 });
});

describe("which images are judged", () => {
  test.each([
    ["spec.initContainers[0].image", (name) => ({ initContainers: [{ name: "init", image: name }] })],
    ["spec.volumes[0].image.reference", (name) => ({ volumes: [{ name: "data", image: { reference: name } }] })],
  ])("%s", async (field, holding) => {
    const options = { allowUnmatched: ["images.example/*"] };
    expect(await judge({}, options, pod(holding(image)))).toBeDenied({ field });
    registry.sign("tag", "team/app", digest, key);
    expect(JSON.stringify((await judge({}, options, pod(holding(image)))).object)).toContain(`${image}@${digest}`);
  });

  test("an update: only those that change, an ephemeral container's too", async () => {
    const oldObject = ((await (await createAdmission()).admit({ object: pod() })) as any).object;
    const { admit } = await admissionWith();
    const relabelled = { ...oldObject, metadata: { ...oldObject.metadata, labels: { a: "b" } } };
    expect(await admit({ operation: "UPDATE", object: relabelled, oldObject })).toBeAdmitted();
    const object = { ...oldObject, spec: { ...oldObject.spec, ephemeralContainers: [{ name: "debug", image }] } };
    expect(await admit({ operation: "UPDATE", subResource: "ephemeralcontainers", object, oldObject })).toBeDenied({
      field: "spec.ephemeralContainers[0].image",
    });
  });

  test("one that no rule covers is denied, and its registry is not asked", async () => {
    expect(await judge({}, {}, podOf(`${registry.host}/other/app:1`))).toBeDenied({ message: "no rule covers" });
    expect(registry.requests).toEqual([]);
  });

  test("one that a rule covers is not let through as unmatched", async () => {
    expect(await judge({}, { allowUnmatched: ["*"] })).toBeDenied({ message: "not signed" });
  });

  test("one that a later mutation swaps in", async () => {
    registry.sign("tag", "team/app", digest, key);
    registry.push("team/other");
    const swap = (to) => ({
      name: "swap",
      reinvocationPolicy: "AfterAnyChange",
      mutate: ({ object }) => void (object.spec.containers[0].image = to),
    });
    const after = async (to) =>
      (await createAdmission({ plugins: [pluginWith(), swap(to) as any] })).admit({ object: podOf(image) });
    expect(await after(`${registry.host}/team/other:1`)).toBeDenied({ message: "not signed" });
    expect(await after(image)).toBeDenied({ message: "its tag could move" });
  });

  test("in audit mode a signed image is no violation for want of a pin", async () => {
    registry.sign("tag", "team/app", digest, key);
    const { admit } = await admissionWith({}, {}, { modes: { "verify-images": "audit" } });
    const { findings } = await admit({ object: podOf(image) }, { trace: true });
    expect(findings.filter(({ severity }) => severity === "audit")).toEqual([]);
  });
});

describe("the registry", () => {
  beforeEach(() => void registry.sign("tag", "team/app", digest, key));

  test("is asked once for 100 Pods, and from then on only where a tag points", async () => {
    const { admit } = await admissionWith();
    await Promise.all(
      Array.from({ length: 100 }, async () => expect(await admit({ object: podOf(image) })).toBeAdmitted()),
    );
    expect(registry.requests).toHaveLength(3);
    await admit({ object: podOf(`${registry.host}/team/app@${digest}`) });
    expect(registry.requests).toHaveLength(3);
    registry.push("team/app", "1", "moved");
    expect(await admit({ object: podOf(image) })).toBeDenied({ message: "not signed" });
  });

  test.each([
    ["is down", (request) => request.socket.destroy(), "cannot be reached"],
    ["is broken", answer(503), "out of order (503)"],
    ["throttles", answer(429), "throttling"],
    ["is slow", () => true, "timed out"],
  ])("that %s follows the failure policy", async (_, intercept, message) => {
    registry.intercept = intercept;
    const under = async (failurePolicy) =>
      (await admissionWith({}, { failurePolicy })).admit(
        { object: podOf(image) },
        { timeoutMs: message === "timed out" ? 400 : 10_000 },
      );
    expect(await under("Fail")).toBeDenied({ code: 500, by: "verify-images", message });
    expect(await under("Ignore")).toBeAdmitted();
  });

  test("that fails for one image does not keep a signed one out, or from its pin", async () => {
    registry.intercept = (request, response) => request.url.includes("/other/") && answer(503)(request, response);
    const result = await judge({}, { failurePolicy: "Ignore" }, podOf(image, `${registry.host}/team/other:1`));
    expect(result.object?.spec.containers[0].image).toBe(`${image}@${digest}`);
  });

  test("that recovers between the phases follows the failure policy", async () => {
    registry.intercept = (request, response) => registry.requests.length === 1 && answer(429)(request, response);
    expect(await judge({}, { failurePolicy: "Ignore" })).toMatchObject({
      allowed: true,
      auditAnnotations: { "verify-images/failed-open": expect.any(String) },
    });
  });

  test("that fails for one image does not excuse another", async () => {
    registry.push("team/unsigned");
    registry.intercept = (request, response) => request.url.includes("/app/") && answer(503)(request, response);
    expect(await judge({}, { failurePolicy: "Ignore" }, podOf(image, `${registry.host}/team/unsigned:1`))).toBeDenied({
      message: "not signed",
    });
  });

  test("on loopback is not asked under a wildcard", async () => {
    expect(await judge({ images: ["*"] })).toBeDenied({ message: "without a wildcard" });
    expect(registry.requests).toEqual([]);
  });

  describe("that only a wildcard names", () => {
    afterEach(() => void vi.unstubAllGlobals());
    const fails = async () => new Response("", { status: 503 });
    const hangs = () => new Promise(() => {});

    test.each([
      ["fails", fails, ["*"], false],
      ["hangs", hangs, ["*.example/*"], false],
      ["fails, but is also named outright", fails, ["*", "registry.example/*"], true],
    ])("and that %s", async (_, fetch, images, allowed) => {
      vi.stubGlobal("fetch", fetch);
      const { admit } = await admissionWith({ images }, { failurePolicy: "Ignore" });
      expect(await admit({ object: podOf("registry.example/app:1") }, { timeoutMs: 2000 })).toMatchObject({ allowed });
    });

    test("cannot crowd out a named one, whose unsigned image would then be excused", async () => {
      const real = fetch;
      vi.stubGlobal("fetch", (url, init) => (url.includes(registry.host) ? real(url, init) : hangs()));
      const { admit } = await admissionWith({ images: ["*", `${registry.host}/*`] }, { failurePolicy: "Ignore" });
      for (const team of ["a", "b", "c"]) {
        const images = Array.from({ length: 100 }, (_, index) => `registry.example/${team}/app:${index}`);
        await admit({ object: podOf(...images) }, { timeoutMs: 200 });
      }
      registry.push("team/unsigned");
      const object = podOf(`${registry.host}/team/unsigned:1`);
      expect(await admit({ object })).toBeDenied({ message: "not signed" });
    });
  });

  test.each([
    ["too much", (_, response) => response.end("x".repeat(5 * 2 ** 20)), "larger than"],
    [
      "a loop",
      (request, response) => answer(307, { location: request.url })(request, response),
      "redirected more than",
    ],
    ["a redirect to another scheme", answer(307, { location: "ftp://127.0.0.1/" }), "points to ftp:"],
  ])("that gives %s is a denial", async (_, intercept, message) => {
    registry.intercept = intercept;
    expect(await judge({}, { failurePolicy: "Ignore" })).toBeDenied({ code: 403, message });
  });

  describe("that is private", async () => {
    const blobs = await startRegistry();
    afterAll(() => blobs.close());
    const login = base64("robot:hunter2-hunter2");
    const dockerConfig = (auth = login) => JSON.stringify({ auths: { [`https://${registry.host}/v1/`]: { auth } } });
    beforeEach(() => {
      for (const [path, text] of registry.content) blobs.content.set(path, text);
      registry.intercept = ({ url, headers: { authorization } }, response) => {
        if (url.startsWith("/token"))
          return authorization === `Basic ${login}`
            ? response.end('{"token":"granted"}')
            : response.writeHead(401).end();
        const challenge = `Bearer realm="http://${registry.host}/token",service="test"`;
        if (authorization !== "Bearer granted") return response.writeHead(401, { "www-authenticate": challenge }).end();
        return url.includes("/blobs/") && response.writeHead(307, { location: `http://${blobs.host}${url}` }).end();
      };
    });

    test("takes a Docker config, whose credentials follow no redirect", async () => {
      expect(await judge({}, { dockerConfig: dockerConfig() })).toBeAdmitted();
      expect(blobs.requests).toEqual([{ url: expect.stringContaining("/blobs/"), authorization: undefined }]);
    });

    test("takes a Secret", async () => {
      const pullSecret = { namespace: "postern", name: "pull" };
      const secret = {
        apiVersion: "v1",
        kind: "Secret",
        metadata: pullSecret,
        data: { ".dockerconfigjson": base64(dockerConfig()) },
      };
      const { admit } = await admissionWith({}, { pullSecret }, { resources: [secret] });
      expect(await admit({ object: podOf(image) })).toBeAdmitted();

      // Its causes never quote the Secret, so a trial of the plugin may show them.
      const more = { resources: [secret], modes: { "verify-images": "audit" } };
      const trial = await admissionWith({ publicKeys: [stranger.pem] }, { pullSecret }, more);
      const { auditAnnotations } = await trial.admit({ object: podOf(image) });
      expect(auditAnnotations["verify-images/audit"]).toContain("not made with a trusted key");
    });

    test("says that credentials were refused, and not what they are", async () => {
      const result = await judge({}, { dockerConfig: dockerConfig(base64("robot:hunter3")) });
      expect(result).toBeDenied({ message: "with the credentials given (401)" });
      expect(JSON.stringify(result)).not.toMatch(/hunter|cm9ib3Q/);
    });
  });
});

test.each([
  [{ publicKeys: ["cosign.pub"] }, {}, "options.rules[0].publicKeys[0]: expected the text of a public key"],
  [{ publicKeys: undefined }, {}, "give publicKeys or identities"],
  [{ images: ["registry.example/app:v1"] }, {}, "drop the tag"],
  [{ images: ["docker.io/acme*"] }, {}, "docker.io/acme/*"],
  [{ images: ["registry.example*"] }, {}, "HOST/*"],
  [{ identities: [{ issuer: "a", subject: "b" }] }, {}, "identities need a trustedRoot"],
  [{ identities: [{ issuer: "a" }] }, { trustedRoot: "{}" }, "exactly one of subject, subjectRegExp"],
  [{ identities: [{ issuer: "a", subject: "b" }] }, { trustedRoot: "{}" }, "no certificateAuthorities"],
  [{ attestations: [{ predicateType: "urn:scan", condition: "1 +" }] }, {}, "attestations[0].condition"],
  [{}, { dockerConfig: "hunter2" }, /dockerConfig: expected a Docker config: JSON with the key auths$/],
])("the load stops for %j %j", async (rule, options, fault) => {
  await expect(async () => admissionWith(rule, options)).rejects.toThrow(fault);
});
