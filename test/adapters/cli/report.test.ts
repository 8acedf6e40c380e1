import { Ajv } from "ajv";
import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { postern } from "../../support/cli.ts";
import { configMap, mutator, object, pod, policy, widget, yaml } from "./samples.ts";
import { SARIF_SCHEMA } from "./sarif-schema.ts";

const FORMATS = ["text", "json", "junit", "sarif", "github"];
const MARKUP = `<b a="1">&amp; ]]> 'x' 100% {0} [a](b)`;
const HOSTILE = `${MARKUP}\n::error::forged\r\x1b[2J\x9b\u202e`;
const FILE = "a, b: 50%#<&>.yaml";

function hostileRun(format, ...args) {
  const files = {
    "postern.yaml": "version: 1\nplugins: [./echo.mjs]",
    "echo.mjs": `export default { name: "echo",
      mutate({ object }) { if (object.data?.say) object.data.copy = object.data.say; },
      validate({ object, deny }) { if (object.data?.say) deny(object.data.say, { field: "data.say" }); } };`,
    [FILE]: yaml(configMap("speaks", { say: HOSTILE }), configMap(HOSTILE), configMap("fine"), widget("unknown")),
  };
  return postern(["check", "--ignore-missing-schemas", "--output", format, ...args, FILE], { files });
}

function parseXml(text) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes, text: "" }));
  parser.on("text", (text) => {
    if (elements.length > 0) elements.at(-1).text += text;
  });
  parser.write(text).close();
  return elements;
}

describe("users' text stays text", () => {
  test.each(FORMATS)("%s holds no control character, and no forged command", async (format) => {
    const { code, stdout } = await hostileRun(format, "--diff");
    expect(code).toBe(1);
    expect(stdout).toContain("forged");
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    expect(stdout).not.toMatch(/^\s*::error::/m);
  });

  test("JSON gives it back exactly", async () => {
    const { results } = JSON.parse((await hostileRun("json")).stdout);
    expect([results[0].findings[0].message, results[1].object.name, results[1].file]).toEqual([HOSTILE, HOSTILE, FILE]);
  });

  test("JUnit parses, and its counts are true", async () => {
    const elements = parseXml((await hostileRun("junit")).stdout);
    expect(elements.map(({ tag }) => tag).join(" ")).toBe(
      "testsuites testsuite testcase failure testcase failure testcase testcase skipped",
    );
    expect(elements[1]).toMatchObject({ name: FILE, tests: "4", failures: "2", errors: "0", skipped: "1" });
    expect(elements[3]).toMatchObject({
      message: expect.stringContaining(`${MARKUP}\\n`),
      text: expect.stringContaining(MARKUP),
    });
    expect(elements[4].name).toContain(MARKUP);
  });

  test("SARIF fits its schema, with changes and an unreadable file too", async () => {
    const validate = new Ajv().compile(SARIF_SCHEMA);
    const log = JSON.parse((await hostileRun("sarif", "--diff", "/absent {file}.yaml")).stdout);
    expect(validate(log) || validate.errors).toBe(true);
    expect(new Set(log.runs[0].results.map(({ level }) => level))).toEqual(new Set(["error", "note"]));
  });

  test("SARIF parses, with every rule declared and every file a URI", async () => {
    const { version, runs } = JSON.parse((await hostileRun("sarif")).stdout);
    const [{ tool, results }] = runs;
    expect(version).toBe("2.1.0");
    expect(results.map(({ ruleId, level }) => `${level} ${ruleId}`)).toEqual([
      "error plugin/echo",
      "error server/rules",
      "note server/schema",
    ]);
    expect(tool.driver.rules.map(({ id }) => id)).toEqual(results.map(({ ruleId }) => ruleId));
    expect(results[0].message.text).toContain("100% {{0}} [a\\](b)\n");
    const { artifactLocation, region } = results[0].locations[0].physicalLocation;
    expect(decodeURIComponent(new URL(artifactLocation.uri, "file:///").pathname)).toBe(`/${FILE}`);
    expect(region).toMatchObject({ startLine: 6, startColumn: 3 });
  });

  test("a GitHub command keeps it within its line and its properties", async () => {
    const lines = (await hostileRun("github")).stdout.trimEnd().split("\n");
    expect(lines).toHaveLength(4);
    expect(lines[0]).toMatch(/^::error file=a%2C b%3A 50%25#<&>\.yaml,line=6,col=3,endColumn=\d+,title=plugin\/echo::/);
    expect(lines[0]).toContain("100%25 {0} [a](b)%0A::error::forged");
  });
});

describe("a Secret's data is never shown", () => {
  const PASSWORD = "hunter2-hunter2";
  const ENCODED = btoa(PASSWORD);
  const secret = (fields) => object("v1", "Secret", "db", { stringData: { password: PASSWORD }, ...fields });
  const tells = policy("tells", "secrets", { expression: "false", messageExpression: "'got ' + object.data.password" });
  const copies = mutator(
    "copies",
    "secrets",
    "op: 'add', path: '/metadata/annotations', value: {'copy': object.data.password}",
  );

  test.each([
    ["in what defaults change", yaml(secret())],
    ["beside a fault on its line", JSON.stringify(secret({ typo: 1 }))],
    ["at a bad key", yaml(secret({ stringData: { "bad key": PASSWORD } }))],
    [
      "beside a neighbour's fault in a List",
      JSON.stringify({ apiVersion: "v1", kind: "List", items: [{ ...configMap("a"), typo: 1 }, secret({ typo: 1 })] }),
    ],
    ["in a syntax error", `apiVersion: v1\nkind: Secret\ndata:\n  password: ${PASSWORD}: x\n`],
    ["in an alias that is a password", `apiVersion: v1\nkind: Secret\ndata:\n  password: *${PASSWORD}\n`],
    ["in a half that was cut off", `data: {password: ${ENCODED}}\n`],
    [
      "under a misspelt kind",
      JSON.stringify({ ...secret({ stringData: undefined, data: { a: ENCODED } }), kind: "secret" }),
    ],
    ["in a policy's message", yaml(secret(), tells)],
    ["in a mutator's copy", yaml(secret(), copies)],
  ])("%s", async (_name, stdin) => {
    for (const format of ["text", "json"]) {
      const { stdout } = await postern(["check", "--diff", "--explain", "--output", format], { stdin });
      expect(stdout).toMatch(/error|hidden/);
      expect(stdout).not.toMatch(new RegExp(`hunter2|${ENCODED.slice(0, 8)}`));
    }
  });
});

describe("text", () => {
  const stdin = `${yaml(configMap("fine"))}---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n  lables: {}\n`;

  test("a fault has its place, object, field, excerpt and rule", async () => {
    expect((await postern(["check"], { stdin })).stdout).toBe(`✗ ConfigMap default/web
  error: unknown field "metadata.lables" (did you mean labels?)
    at <stdin>:11:3  metadata.lables
    11 │ lables: {}
       │ ^^^^^^
    by Kubernetes 1.37 schema

1 admitted, 1 denied
`);
  });

  test("the excerpt of a long line is the part at fault", async () => {
    const long = JSON.stringify({ ...configMap("a", { a: "x".repeat(5000) }), typo: 1 });
    const lines = (await postern(["check"], { stdin: long })).stdout.split("\n");
    expect(lines[3].length).toBeLessThan(120);
    expect(lines[3].indexOf('"typo"')).toBe(lines[4].indexOf("^"));
  });

  test("a message is wrapped on a terminal, and whole in a log", async () => {
    const linesAt = async (columns) =>
      (await postern(["check"], { stdin: yaml(configMap("A")), columns })).stdout.split("\n");
    expect(Math.max(...(await linesAt(60)).map((line) => line.length))).toBeLessThanOrEqual(60);
    expect((await linesAt(undefined))[1].length).toBeGreaterThan(100);
  });

  test("--diff gives each default its path", async () => {
    const limited = pod("a", {
      containers: [{ name: "a", image: "a:1", resources: { limits: { "a.example/gpu": "1" } } }],
    });
    const { stdout } = await postern(["check", "--diff"], { stdin: yaml(limited) });
    expect(stdout).toContain("~ spec.containers[0].resources.requests: a.example/gpu=1\n");
    expect(stdout).toContain("tolerations=[{key=node.kubernetes.io/not-ready operator=Exists");
  });

  test("a binary file is named, not quoted", async () => {
    const { stdout } = await postern(["check", "a.yaml"], {
      files: { "a.yaml": new Uint8Array([0x7f, 69, 76, 70, 0, 1]) },
    });
    expect(stdout).toBe("✗ a.yaml\n  error: this is not text\n    at a.yaml:1:5\n\n0 admitted, 1 denied\n");
  });

  test.each([
    ["a terminal", { isTTY: true }, true],
    ["a pipe", {}, false],
    ["a terminal with NO_COLOR", { isTTY: true, env: { NO_COLOR: "1" } }, false],
  ])("colour on %s", async (_name, options, hasColour) => {
    expect((await postern(["check"], { stdin, ...options })).stdout.includes("\x1b[")).toBe(hasColour);
  });
});

test("a report with nothing to say is still whole", async () => {
  const run = async (format) => (await postern(["check", "-o", format], { stdin: yaml(configMap("a")) })).stdout;
  expect(JSON.parse(await run("sarif")).runs[0].results).toEqual([]);
  expect(parseXml(await run("junit"))).toMatchObject([{}, { tests: "1", failures: "0" }, { tag: "testcase" }]);
});
