import { expect, test } from "vitest";
import { FORMAT_NAMES } from "../../../../src/judge/formats/names.ts";
import { postern } from "../../../support/cli.ts";
import { configMap, mutator, object, policy, reportOf, yaml } from "../samples.ts";

const HEADER = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n";
const secret = object("v1", "Secret", "db", { stringData: { password: "hunter2-hunter2" } });
const withPlugin = (hook, reads = []) => ({
  "postern.yaml": "version: 1\nplugins: [./plugin.mjs]",
  "plugin.mjs": `export default { name: "mine", reads: ${JSON.stringify(reads)}, async validate({ object, cluster, deny, warn }) { ${hook} } };`,
});
/** A plugin that looks the Secret up only once, and so is never given a decoy. */
const keeping = (phase, hook) => ({
  "postern.yaml": "version: 1\nplugins: [./plugin.mjs]",
  "plugin.mjs": `let kept; export default { name: "mine", reads: ["v1/Secret"], match: { kinds: ["v1/ConfigMap"] },
    async ${phase}({ object, cluster, deny, explain }) {
      kept ??= atob((await cluster.get("v1/Secret", "db")).data.password); ${hook} } };`,
});
const keepingGiven = (part, quoted = "kept") => ({
  "postern.yaml": "version: 1\nplugins: [./plugin.mjs]",
  "plugin.mjs": `let kept; export default { name: "mine", validate({ object, deny }) {
    if (object.kind === "Secret") kept ??= ${part};
    else deny("unlike " + ${quoted}); } };`,
});
const twoMaps = yaml(secret, configMap("a"), configMap("b"));
const asParam = policy(
  "p",
  "configmaps",
  { expression: "false", messageExpression: "'got ' + params.data.password" },
  {
    spec: { paramKind: { apiVersion: "v1", kind: "Secret" } },
    binding: { paramRef: { name: "db", parameterNotFoundAction: "Deny" } },
  },
);

test.each([
  ["a value that became a key", `${HEADER}stringData: {password:hunter2}`],
  ["a key that is not valid", `${HEADER}stringData: {"password hunter2": x}`],
  ["a value that became a field", `${HEADER}password:hunter2: x`],
  ["a repeated key", `${HEADER}stringData: {hunter2: a, hunter2: b}\ntypo: 1`],
  ["a tag", `${HEADER}stringData: {password: !!hunter2 [}`],
  ["an alias", `${HEADER}stringData: {password: *hunter2}`],
  ["a value in place of the map", `${HEADER}stringData: hunter2`],
  ["a value that is not base64", `${HEADER}data: {password: hunter2!}`],
  [
    "a part of it in a plugin's denial",
    yaml(secret),
    withPlugin("deny('bad ' + atob(object.data.password).slice(0, 7).toUpperCase())"),
  ],
  ["a plugin's field", yaml(secret), withPlugin("deny('bad', { field: 'data.' + atob(object.data.password) })")],
  [
    "a warning from a lookup",
    yaml(secret, configMap("a")),
    withPlugin("warn(JSON.stringify(await cluster.list('v1/Secret')))", ["v1/Secret"]),
  ],
  ["a value that a plugin kept", twoMaps, keeping("validate", "deny('bad ' + kept.slice(0, 7).toUpperCase())")],
  ["a kept value as a field", twoMaps, keeping("validate", "deny('bad', { field: 'data.' + kept })")],
  ["a kept value in a change", twoMaps, keeping("mutate", "object.data = { [kept]: btoa(kept) }")],
  ["a kept value that the server refuses", twoMaps, keeping("mutate", "object.metadata.labels = { a: kept + '!' }")],
  ["a value that a plugin was given earlier", twoMaps, keepingGiven("atob(object.data.password)")],
  ["a Secret that a plugin was given, and reads later", twoMaps, keepingGiven("object", "JSON.stringify(kept.data)")],
  ["a policy's param", yaml(secret, configMap("a"), asParam)],
  [
    "a mutator's key",
    yaml(
      secret,
      mutator("m", "secrets", "op: 'add', path: '/metadata/annotations', value: {object.data.password: 'a'}"),
    ),
  ],
])("no format shows %s", async (_name, stdin, files = undefined) => {
  for (const format of FORMAT_NAMES) {
    for (const via of ["apply", "server-side", "create"]) {
      const { stdout, stderr } = await postern(["check", "--diff", "--via", via, "-o", format], { stdin, files });
      expect(stdout).not.toBe("");
      expect(stdout + stderr).not.toMatch(/hunter2|aHVudGVy/i);
    }
  }
});

test.each([
  ["is the same for any value", "deny('label the ' + object.kind)", "label the Secret"],
  ["is written out in the rule", "if (atob(object.data.password).startsWith('hunter')) deny('too weak')", "too weak"],
  ["quotes a value", "deny('the password ' + object.data.password + ' is weak')", "the password (hidden) is weak"],
])("what can be kept of a message that %s is", async (_name, hook, message) => {
  expect((await reportOf(["check"], { stdin: yaml(secret), files: withPlugin(hook) })).findings).toMatchObject([
    { message },
  ]);
});

test("--explain does not show a value that a plugin kept", async () => {
  const files = keeping("validate", "explain('compared it with ' + kept)");
  const { stdout } = await postern(["check", "--explain"], { stdin: twoMaps, files });
  expect(stdout).toContain("compared it with (hidden)");
  expect(stdout).not.toContain("hunter2");
});

test.each([
  ["names the object", "deny('label the ' + object.kind + ' ' + object.metadata.name)", "label the ConfigMap a"],
  ["quotes the value", "deny('do not use ' + kept + ' here')", "do not use (hidden) here"],
  ["fails", "JSON.parse(kept)", "the plugin failed: the error is withheld, as it may quote a Secret"],
])("what can be kept of the words of a plugin that holds a Secret and %s is", async (_name, hook, message) => {
  const given = { stdin: yaml(secret, configMap("a")), files: keeping("validate", hook) };
  expect((await reportOf(["check"], given)).findings).toMatchObject([{ message }]);
});

test("a plugin that passes over a Secret's contents keeps its words", async () => {
  const files = keepingGiven("object.metadata.name.toUpperCase()");
  const { findings } = await reportOf(["check"], { stdin: yaml(secret, configMap("a")), files });
  expect(findings).toMatchObject([{ message: "unlike DB" }]);
});

test("a plugin that has read a Secret keeps the words of its module and its options", async () => {
  const files = {
    "postern.yaml": "version: 1\nplugins: [{ use: ./plugin.mjs, options: { label: owner } }]",
    "plugin.mjs": `const NEED = "everything needs the label"; let kept;
      export default ({ label }) => ({ name: "mine", validate({ object, deny }) {
        if (object.kind === "Secret") kept ??= atob(object.data.password);
        else deny([NEED, label, kept].join(" ")); } });`,
  };
  const { findings } = await reportOf(["check"], { stdin: yaml(secret, configMap("a")), files });
  expect(findings).toMatchObject([{ message: "everything needs the label owner (hidden)" }]);
});

test("each of thousands of faulty keys has its line", async () => {
  const stringData = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`key ${index}`, `value-${index}`]));
  const { findings } = await reportOf(["check", "--via", "create"], { stdin: yaml({ ...secret, stringData }) });
  expect(new Set(findings.map(({ line }) => line)).size).toBe(5000);
});

const encrypted = (fields) => ({
  ...object("v1", "Secret", "db"),
  ...fields,
  sops: { mac: "ENC[AES256_GCM,data:AA,type:str]" },
});
const CIPHER = "ENC[AES256_GCM,data:AA,type:str]";
const needsTeam = policy("team", "secrets", { expression: "has(object.metadata.labels)" });
const needsLength = policy("long", "secrets", { expression: "size(object.data['.dockerconfigjson']) > 99" });
const registry = encrypted({ type: "kubernetes.io/dockerconfigjson", stringData: { ".dockerconfigjson": CIPHER } });

test.each([
  ["its values", [encrypted({ data: { a: CIPHER } })], "admitted", 0],
  ["a value that has rules", [registry], "admitted", 0],
  ["a policy on its values", [registry, needsLength], "admitted", 1],
  ["a policy on its labels", [registry, needsTeam], "denied", 0],
  ["a misspelt field", [encrypted({ dta: { a: CIPHER } })], "denied", 0],
  ["a missing key", [encrypted({ type: "kubernetes.io/tls", data: { "tls.crt": CIPHER } })], "denied", 0],
  ["even its kind encrypted", [encrypted({ kind: CIPHER, apiVersion: CIPHER })], "unchecked", 0],
])("a SOPS file with %s", async (_name, inputs, verdict, warnings) => {
  const { results, summary } = await reportOf(["check"], { stdin: yaml(inputs.flat()) });
  expect([results[0].verdict, summary.warnings]).toEqual([verdict, warnings]);
});
