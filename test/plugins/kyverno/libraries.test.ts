import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/index.ts";
import { parseImageReference } from "../../../src/plugins/outside/image-reference.ts";
import { requiring, verdictUnder } from "../../support/foreign-policies.ts";
import { configMap, pod } from "../../support/objects.ts";

const DIGEST = `sha256:${"a".repeat(64)}`;
const OBJECTS = [
  configMap({ most: "3" }, { name: "limits", namespace: "ops", labels: { shared: "yes" } }),
  configMap({}, { name: "other", namespace: "default" }),
  { apiVersion: "example.com/v1", kind: "Proxy", metadata: { name: "edge", namespace: "ops" }, spec: { port: 80 } },
  {
    apiVersion: "kyverno.io/v2",
    kind: "GlobalContextEntry",
    metadata: { name: "settings" },
    spec: { kubernetesResource: { version: "v1", resource: "configmaps", namespace: "ops" } },
  },
];
const verdictOf = (expression, options = {}, metadata = {}) =>
  verdictUnder([requiring(expression, {}, metadata), ...OBJECTS], pod(), options);

test.each([
  "resource.Get('v1', 'configmaps', 'ops', 'limits').data.most == '3'",
  "resource.get('v1', 'configmaps', 'ops', 'absent') == null",
  "resource.Get(resource.ToGVR('v1', 'ConfigMap'), 'ops', 'limits').data.most == '3'",
  "resource.Get('example.com/v1', 'proxies', 'ops', 'edge').spec.port == 80",
  "resource.List('v1', 'configmaps', '').items.size() == 2",
  "resource.List('v1', 'configmaps', '', {'shared': 'yes'}).items.map(i, i.metadata.name) == ['limits']",
  "resource.Post('authorization.k8s.io/v1', 'subjectaccessreviews', {'spec': {'user': 'ann'}}).status.allowed",
  "globalContext.Get('settings', '').map(i, i.metadata.name) == ['limits']",
  "[image('nginx')].all(i, i.registry() == 'index.docker.io' && i.repository() == 'library/nginx' && i.tag() == 'latest')",
  "[parseImageReference('a.example:5000/b/c:1')].all(i, i.registry() == 'a.example:5000' && i.identifier() == '1')",
  `[image('b/c:1@${DIGEST}')].all(i, i.containsDigest() && i.tag() == '' && i.digest() == '${DIGEST}')`,
  "isImage('localhost/a') && !isImage('Upper') && !isImage('a@sha256:1')",
  "object.spec.containers.map(c, c.image).all(image, image.startsWith('images.'))",
  "parseServiceAccount('system:serviceaccount:ops:bot').Name == 'bot' && parseServiceAccount('ann').Namespace == ''",
  "time.now() == timestamp('2030-01-02T03:04:05Z')",
  "time.toCron(time.truncate(time.now(), duration('1h'))) == '0 3 2 1 3'",
  "md5('a') == '0cc175b9c0f1b6a831c399e269772661' && hash.sha1('a').startsWith('86f7e437') && sha256('a').startsWith('ca978112')",
  `json.unmarshal('{"a": [1]}').a[0] == 1 && json.marshal({'b': 1, 'a': '<'}) == r'{"a":"\\u003c","b":1}'`,
  "yaml.parse('a: [b]').a == ['b']",
  "gzip.decompress(gzip.compress('héllo')) == 'héllo'",
  "random('[a-f]{4}-[0-9]{20}').matches('^[a-f]{4}-[0-9]{20}$') && random() != random()",
  "listObjToMap([{'k': 'a'}], [{'v': 1}], 'k', 'v') == {'a': 1}",
  "math.round(2.345, 1) == 2.3 && math.greatest(1, 2.5, 2u) == 2.5",
  "string(base64.decode(base64.encode(b'hi'))) == 'hi' && cel.bind(x, 2, x * x) == 4",
  "regex.extract('id=7', 'id=([0-9])').value() == '7' && regex.extractAll('a1b2', '[0-9]') == ['1', '2']",
  "regex.replace('a-b c-d', '(.)-(.)', r'\\2\\1', 1) == 'ba c-d' && !regex.extract('a', 'b').hasValue()",
  "object.absent.orValue(1) == 1 && object.kind.orValue('') == 'Pod'",
])("%s", async (expression) => {
  const authorize = async ({ user }) => ({ allowed: user === "ann" });
  expect(await verdictOf(expression, { authorize, now: () => new Date("2030-01-02T03:04:05Z") })).toBe("admitted");
  expect(await verdictOf(`!(${expression})`, { authorize, now: () => new Date("2030-01-02T03:04:05Z") })).toMatch(
    "not here",
  );
});

test("a namespaced policy looks only into its own namespace", async () => {
  const expression =
    "resource.List('v1', 'configmaps').items.size() == 1 && resource.Get('v1', 'configmaps', 'limits') == null";
  expect(await verdictOf(expression, {}, { namespace: "default" })).toBe("admitted");
});

test.each([
  ["resource.Get('v1', 'namespaces', 'ops') == null", "admitted"],
  ["resource.List('v1', 'namespaces').items.size() >= 0", "cannot list"],
])("a namespaced policy sees no cluster-scoped object: %s", async (expression, want) => {
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "ops" } };
  expect(await verdictUnder([requiring(expression, {}, { namespace: "default" }), namespace], pod())).toMatch(want);
});

test("a cluster is asked once for each object, and told what to watch", async () => {
  const [asked, followed] = [[], []];
  const get = async (...args) => void asked.push(args.slice(0, 3));
  const cluster: any = { get, list: () => [], follow: (reads) => followed.push(...reads) };
  const expression = "[1, 2].all(n, resource.Get('v1', 'configmaps', object.metadata.namespace, 'limits') == null)";
  const admission = await createAdmission({
    resources: [requiring(expression, { autogen: { podControllers: { controllers: [] } } })],
    cluster,
  });
  const request: any = { operation: "CREATE", namespace: "shop", name: "web", subResource: "" };
  request.resource = request.requestResource = { group: "", version: "v1", resource: "pods" };
  request.kind = { group: "", version: "v1", kind: "Pod" };

  const result = await admission.review("validate", {
    request,
    object: pod({}, { namespace: "shop" }),
    oldObject: undefined,
  });
  expect(result.allowed).toBe(true);
  expect(asked).toEqual([["v1/ConfigMap", "limits", "shop"]]);
  expect(followed).toEqual([{ kind: "v1/ConfigMap", name: "limits" }]);
});

describe("x509.decode", () => {
  let pem: string;
  beforeAll(async () => {
    await import("reflect-metadata");
    const x509 = await import("@peculiar/x509");
    const algorithm = {
      name: "RSASSA-PKCS1-v1_5",
      hash: "SHA-256",
      modulusLength: 1024,
      publicExponent: new Uint8Array([1, 0, 1]),
    };
    const certificate = await x509.X509CertificateGenerator.createSelfSigned({
      serialNumber: "0102",
      name: "CN=shop,O=Example",
      notBefore: new Date("2030-01-02T03:04:05Z"),
      notAfter: new Date("2060-01-01T00:00:00Z"),
      keys: await crypto.subtle.generateKey(algorithm, true, ["sign", "verify"]),
      extensions: [
        new x509.SubjectAlternativeNameExtension([{ type: "dns", value: "shop.example" }]),
        new x509.BasicConstraintsExtension(true),
      ],
    });
    pem = String(certificate);
  });

  test.each([
    "c.Issuer.CommonName == 'shop' && c.Issuer.Organization == ['Example'] && c.SerialNumber == 258",
    "c.NotBefore == '2030-01-02T03:04:05Z' && c.NotAfter == '2060-01-01T00:00:00Z'",
    "c.DNSNames == ['shop.example'] && c.IsCA && c.PublicKey.E == 65537 && size(c.PublicKey.N) > 300",
  ])("%s", async (expression) => {
    expect(await verdictOf(`cel.bind(c, x509.decode(${JSON.stringify(pem)}), ${expression})`)).toBe("admitted");
  });

  test("gives a value or an error for a damaged certificate", async () => {
    const der = Buffer.from(pem.replace(/-----[^-]+-----/g, ""), "base64");
    const admission = await createAdmission({
      resources: [requiring("x509.decode(object.metadata.annotations.pem) != null")],
    });
    const damage = fc.array(fc.tuple(fc.nat(der.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(damage, async (edits) => {
      const bytes = Buffer.from(der);
      for (const [at, byte] of edits) bytes[at] = byte;
      const annotations = {
        pem: `-----BEGIN CERTIFICATE-----\n${bytes.toString("base64")}\n-----END CERTIFICATE-----`,
      };
      const result: any = await admission.admit({ object: pod({}, { annotations }) });
      expect(result.allowed || result.status.message.includes("cannot read")).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test("an image's name reads the same when it is written out in full", () => {
  const names = fc.array(fc.constantFrom("a", "b.c", "docker.io", "localhost", "/", "/", ":", "1", "@", DIGEST, "A"), {
    maxLength: 7,
  });
  const property = fc.property(names, (parts) => {
    const parsed = parseImageReference(parts.join(""));
    if (!parsed) return;
    const { registry, repository, tag, digest } = parsed;
    expect(parseImageReference(`${registry}/${repository}${digest ? `@${digest}` : `:${tag}`}`)).toEqual(parsed);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

describe("calling out", () => {
  const digestOf = (body) => `sha256:${createHash("sha256").update(JSON.stringify(body)).digest("hex")}`;
  const config = { config: { User: "1000" } };
  const manifest = { config: { digest: digestOf(config) } };
  const index = {
    manifests: [
      { digest: DIGEST, platform: { os: "linux", architecture: "arm64" } },
      { digest: digestOf(manifest), platform: { os: "linux", architecture: "amd64" } },
    ],
  };
  const documents = {
    "/token": { token: "anonymous" },
    "/v2/web/manifests/1": index,
    [`/v2/web/manifests/${digestOf(manifest)}`]: manifest,
    [`/v2/web/manifests/${DIGEST}`]: manifest,
    [`/v2/web/blobs/${digestOf(config)}`]: config,
    "/list": [1],
  };
  let host: string;
  let unlisted: string;
  let strayCalls = 0;

  const stray = createServer((_, response) => response.end(`${++strayCalls}`));
  const server = createServer(async (request, response) => {
    const [path] = request.url!.split("?");
    if (path === "/echo")
      return response.end(`{"who": "${request.headers["x-who"]}", "sent": ${(await request.toArray()).join("")}}`);
    if (path === "/away") return response.writeHead(302, { location: `http://${unlisted}/` }).end();
    if (path === "/large") return response.end(" ".repeat(5_000_000));
    if (path.startsWith("/v2/") && request.headers.authorization !== "Bearer anonymous") {
      return response
        .writeHead(401, { "www-authenticate": `Bearer realm="http://${host}/token",service="test"` })
        .end();
    }
    return response.writeHead(documents[path] ? 200 : 404).end(JSON.stringify(documents[path]));
  });
  beforeAll(async () => {
    await Promise.all([server, stray].map((each) => once(each.listen(0, "127.0.0.1"), "listening")));
    [host, unlisted] = [server, stray].map((each: any) => `127.0.0.1:${each.address().port}`);
  });
  afterAll(() => {
    for (const each of [server, stray]) each.close().closeAllConnections();
  });

  test.each([
    [
      "http.Post('http://HOST/echo', {'a': 1}, {'x-who': 'me'}) == {'who': 'me', 'sent': {'a': 1}, 'statusCode': 200}",
      "admitted",
    ],
    ["http.Get('http://HOST/list').body == [1] && http.get('http://HOST/absent').statusCode == 404", "admitted"],
    [
      "cel.bind(m, image.GetMetadata('HOST/web:1'), m.config.config.User == '1000' && m.tag == '1' && has(m.imageIndex))",
      "admitted",
    ],
    ["http.Get('http://' + 'UNLISTED') == 1", "is not among allowedHosts"],
    ["http.Get('http://HOST@' + 'UNLISTED') == 1", "is not among allowedHosts"],
    ["http.Get('http://HOST/away') == 1", "is not among allowedHosts"],
    ["image.GetMetadata('UNLISTED/web:1') == 1", "is not among allowedHosts"],
    ["http.Get('http://HOST/large') == 1", "larger than"],
    [`image.GetMetadata('HOST/web@${DIGEST}') == 1`, "another digest"],
  ])("%s: %s", async (written, want) => {
    const expression = written.replaceAll("HOST", host).replaceAll("UNLISTED", unlisted);
    expect(await verdictOf(expression, { allowedHosts: [host] })).toContain(want);
    expect(strayCalls).toBe(0);
  });
});
