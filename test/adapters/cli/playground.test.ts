import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { playgroundApp } from "../../../adapters/cli/playground/app.ts";
import { servedProject } from "../../../adapters/cli/playground/served-project.ts";
import { writeSite } from "../../../adapters/cli/playground/site.ts";
import { openProject } from "../../../adapters/cli/project.ts";
import { caseFrom } from "../../../playground/case.ts";
import { EXAMPLES } from "../../../playground/examples/index.ts";
import { judge } from "../../../playground/judge/judge.ts";
import { folderWith, postern } from "../../support/cli.ts";

const { manifests, policies } = EXAMPLES[0].case;
const site = new Map([["index.html", "<p>page</p>"]]);
const app = playgroundApp(site, async () => ({ policies, settings: "", release: "", omissions: [] }));
const served = async (files) => servedProject(await openProject({}, folderWith(files)), undefined);

test.each([
  ["127.0.0.1:8080", "/project.json", 200],
  ["localhost:8080", "/", 200],
  ["rebound.example:8080", "/project.json", 403],
  ["localhost.rebound.example", "/project.json", 403],
  ["", "/project.json", 403],
  ["localhost", "/..%2fpackage.json", 404],
])("the host %j gets for %s the status %i", async (host, path, status) => {
  const response = await app.request(path, { headers: { host } });
  expect(response.status).toBe(status);
  expect(response.headers.get("content-security-policy")).toContain("default-src 'none'");
});

test("no Secret is served, also from a List or a comment", async () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "key" }, stringData: { key: "hunter2" } };
  const project = await served({
    "postern.yaml": "version: 1\nresources: [rules]",
    "rules/mixed.yaml": `# was hunter2\n${policies}---\n${JSON.stringify(secret)}`,
    "rules/list.json": { apiVersion: "v1", kind: "List", items: [secret] },
  });
  expect(JSON.stringify(project)).not.toContain("hunter2");
  expect(project.policies).toContain("replica-limit");
  expect(project.omissions).toEqual(["It is not given the project's 2 Secrets."]);
});

test("plugins are named, and not loaded", async () => {
  const files = { "postern.yaml": "version: 1\nplugins: [./mine.ts]", "mine.ts": "throw new Error('loaded')" };
  expect((await served(files)).omissions).toEqual([expect.stringMatching(/Plugins do not run.*\.\/mine\.ts/)]);
});

test("the project's release and modes count in the page", async () => {
  const config = 'version: 1\nkubernetesVersion: "1.33"\nresources: [a.yaml]\nmodes: { replica-limit: warn }';
  const project = await served({ "postern.yaml": config, "a.yaml": policies });
  expect(project.release).toBe("1.33");
  expect((await judge(caseFrom({ ...project, manifests }))).summary).toBe("1 admitted, 0 denied, 1 warning");
});

test("the site is not written among other files", () => {
  const cwd = folderWith({ "notes.txt": "mine" });
  expect(() => writeSite(site, ".", cwd)).toThrow("is not empty");
  expect(readdirSync(cwd)).toEqual(["notes.txt"]);
});

test("--out refuses an option that it would ignore", async () => {
  const { code, stderr } = await postern(["playground", "--out", "site", "--resources", "rules"]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("takes no other option") });
});
