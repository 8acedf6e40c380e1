import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadProject, readResources, startCluster } from "../../adapters/testing/index.ts";
import { CORE, startCluster as startInProcess } from "../support/cluster.ts";
import { pod } from "../support/objects.ts";

const SETTINGS = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "postern-files-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries<any>(files)) writeFileSync(join(folder, name), content);
  return folder;
}

test("a project's plugins and resources are in force", async () => {
  const folder = folderWith({
    "postern.yaml": "version: 1\nresources: [settings.yaml]\nplugins:\n  - use: ./never.ts\n",
    "settings.yaml": SETTINGS,
    "never.ts":
      'export default { name: "never", match: { kinds: ["v1/Pod"] }, validate: ({ deny }) => deny("no Pods") };',
  });

  const { call } = await startInProcess(await loadProject({ config: join(folder, "postern.yaml") }));

  expect((await call("GET", `${CORE}/configmaps/settings`)).code).toBe(200);
  expect((await call("POST", `${CORE}/pods`, pod())).body.message).toContain("no Pods");
});

test("a folder without a postern.yaml is no project without rules", async () => {
  await expect(loadProject()).rejects.toThrow("has no postern.yaml");
});

test("a file that PowerShell saved gives the same objects", () => {
  const saved = Buffer.from(`\ufeff${SETTINGS.replaceAll("\n", "\r\n")}`, "utf16le");

  expect(readResources(folderWith({ "a.yaml": saved }))).toEqual(readResources(folderWith({ "a.yaml": SETTINGS })));
});

test("a resource that a cluster refuses is named by its file and line", async () => {
  const resources = readResources(folderWith({ "a.yaml": SETTINGS.replace("settings", "Settings") }));

  await expect(startCluster({ resources })).rejects.toThrow(/a\.yaml:4.*metadata\.name/);
});
