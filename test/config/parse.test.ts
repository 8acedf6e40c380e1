import { expect, test } from "vitest";
import { parseConfig } from "../../src/config/parse.ts";

const read = (text) => parseConfig(`version: 1\n${text}`).config;

test.each([
  ["resorces: []", /^postern.yaml:2:1: resorces: unknown key.*did you mean "resources"/],
  ["server:\n  tls:\n    cert: a\n    kee: b", /^postern.yaml:5:5: server.tls.kee: unknown key/],
  ["plugins:\n  - use: fluid\n    option: {}", /^postern.yaml:4:5: plugins\[0\].option: unknown key/],
  ["resources: policies/", /:2:\d+: resources: expected a list/],
  ["server: []", /server: expected keys and values, not a list/],
  ["server: { port: 70000 }", /server.port: expected a whole number from 0 to 65535/],
  ["server: { tls: { cert: a } }", /give cert and key, or else secret/],
  ["server: { tls: { secret: a } }", /server.tls.secret: needs registration.service or registration.url/],
  ["modes: { images: wran }", /modes.images: expected one of enforce, warn, audit.*did you mean "warn"/],
  ["modes: {}\nmodes: {}", /:3:1: modes is given twice/],
  ["kubernetesVersion: latest", /expected a version such as "1.34"/],
  ["kubernetesVersion: 1.34\nschemas: pack.json", /schemas: a pack has its own version/],
  ["exemptions: [{ namespaces: [a] }]", /exemptions\[0\].reason: is required/],
  ["exemptions: [{ reason: why }]", /give namespaces, .* or names/],
  ["exemptions: [{ reason: why, users: [a], namespaces: }]", /namespaces: expected a list, not nothing/],
  ["exemptions: [{ reason: why, users: [a], expires: 2030-13-01 }]", /there is no such date/],
  ["exemptions: [{ reason: why, users: [a], expires: 2030-02-31 }]", /there is no such date/],
  ["exemptions: [{ reason: why, users: [a], expires: '2030-01-31T12:00:00' }]", /expected a date such as/],
  ["callers: { tokens: [] }", /give tokens, clientNames or secretPaths/],
  ["callers: { tokens: [{ env: A, file: a }] }", /give exactly one of env, file/],
  ["reader: { inCluster: true, context: a }", /context goes with kubeconfig/],
  ["reader: { inCluster: true }\nclusters: { a: }", /reader: is never shared/],
  ["server: { port: '8443' }", /server.port: expected a whole number.*drop the quotes/],
  ["clusters: {}", /name at least one cluster/],
  ["clusters: { a/b: }", /:2:13: clusters/],
  ["clusters: { constructor: { bogus: 1 } }", /this name is reserved/],
  ["registration: { url: 'http://a' }", /expected an https URL/],
  ["registration: { url: 'https://[' }", /expected an https URL/],
  ["---\nkind: Pod", /:\d:1: expected one document/],
  ["plugins: [a", /^postern.yaml:\d+:\d+: /],
])("refuses %j", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each([
  ["version: 2", /:1:\d+: version: expected 1/],
  ['version: "1"', /version: expected 1: drop the quotes/],
  ["plugins: []", /version: is required/],
  ["# nothing yet\n", /the file is empty: begin with version: 1/],
])("needs its version: %j", (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});

test("reports every fault at once", () => {
  expect(() => read("a: 1\nserver: { port: x }")).toThrow(/server\.port.*\n.*a: unknown key/);
});

test.each(["tokens: [hunter-2]", "tokens: hunter-2", "tokens: [{ env: hunter-2 }]"])(
  "does not repeat a pasted token: %s",
  (text) => {
    expect(() => read(`callers: { ${text} }`)).toThrow(/^(?!.*hunter).*callers\.tokens/);
  },
);

test("takes a key with nothing under it for an absent one", () => {
  expect(read("plugins:\n  # - fluid\nclusters:\n  east:\n")).toEqual({ version: 1, clusters: { east: {} } });
});

test("keeps a name that objects inherit", () => {
  expect(read("modes: { constructor: warn }").modes.constructor).toBe("warn");
});
