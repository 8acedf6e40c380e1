import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requester } from "../../support/api-server.ts";
import { folderWith, postern } from "../../support/cli.ts";
import { configMap } from "../../support/objects.ts";
import { until } from "../../support/processes.ts";

test("serves its resources to the holder of a private kubeconfig, and removes that when it stops", async () => {
  const cwd = folderWith({ "settings.json": configMap({ a: "1" }) });
  const file = join(cwd, "kubeconfig");
  const stop = new AbortController();
  const running = postern(["api", "--resources=settings.json", "--kubeconfig-out=kubeconfig"], {
    cwd,
    signal: stop.signal,
  });

  const {
    clusters: [{ cluster }],
    users: [{ user }],
  } = await until("the kubeconfig", () => JSON.parse(readFileSync(file, "utf8")));
  const request = requester({
    url: cluster.server,
    token: user.token,
    agent: false,
    readCa: () => atob(cluster["certificate-authority-data"]),
  });
  const path = "/api/v1/namespaces/default/configmaps/settings";
  const answers = [await request("GET", path), await request("GET", path, undefined, { authorization: "" })];
  const { mode } = statSync(file);
  stop.abort();

  expect(answers).toMatchObject([{ body: { data: { a: "1" } } }, { status: 401 }]);
  expect([cluster.server, mode & 0o777]).toEqual([expect.stringMatching(/^https:\/\/127\.0\.0\.1:/), 0o600]);
  expect([(await running).code, existsSync(file)]).toEqual([0, false]);
});

test("never replaces someone's own kubeconfig", async () => {
  const own = "clusters: [{name: production}]\nusers: [{name: jane}]\n";
  const cwd = folderWith({ config: own });

  const { code, stderr } = await postern(["api", "--kubeconfig-out=config"], { cwd });

  expect([code, readFileSync(join(cwd, "config"), "utf8")]).toEqual([2, own]);
  expect(stderr).toContain("name another file");
});

test.each([
  ["its code", [process.execPath, "-e", "process.exit(fs.existsSync(process.env.KUBECONFIG) ? 7 : 1)"], 7],
  ["a shell's code for a signal", [process.execPath, "-e", "process.kill(process.pid, 'SIGKILL')"], 137],
  ["2 if there is no such command", ["./no-such-command"], 2],
])("runs a command, and exits with %s", async (_, command, want) => {
  expect((await postern(["api", "--", ...command])).code).toBe(want);
});

test("names the file and line of a resource that no cluster could hold", async () => {
  const files = { "map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Not_A_Name\n" };

  expect(await postern(["api", "--resources=map.yaml"], { files })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("map.yaml:4"),
  });
});
