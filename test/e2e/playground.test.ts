import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { caseFrom } from "../../playground/case.ts";
import { EXAMPLES } from "../../playground/examples/index.ts";
import { caseInFragment, fragmentOf } from "../../playground/page/link.ts";
import { launchChromium } from "../support/browser.ts";
import { projectFrom } from "../support/built-package.ts";
import { startProcess, until } from "../support/processes.ts";

const { manifests, policies } = EXAMPLES[0].case;
let project, server, browser, home;

beforeAll(async () => {
  [project, browser] = await Promise.all([projectFrom(undefined, { playground: true }), launchChromium()]);
  await project.postern(["init"]);
  server = startProcess(process.execPath, [project.bin, "playground"], { cwd: project.folder });
  [home] = await until("the playground's address", () => /http:\S+/.exec(server.output()));
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.stop()]);
  project?.remove();
});

/** The test fails if the page throws, breaks its security policy, opens a dialog or asks another host for anything. */
async function open(url, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  context.on("request", (request) => request.url().includes(new URL(url).origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const linkTo = async (given) => home + (await fragmentOf(caseFrom(given)));
const verdictOf = (page) => page.locator("#results[aria-busy=false] #verdict").innerText();
const editor = (page, name) => page.getByRole("textbox", { name });

async function retype(page, name, text) {
  await editor(page, name).press("Control+a");
  // Typed over, coloured text would make Chromium itself try an inline style, which the security policy refuses.
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(text);
}

test("it judges by the project's policy as one types, and a reload keeps the work", async () => {
  const page = await open(home);
  expect(await verdictOf(page)).toContain("Denied");
  expect(await editor(page, "Policies").innerText()).toContain("# policies/replica-limit.yaml");
  expect((await page.locator("#manifests .cm-lintRange-error").allInnerTexts()).join("")).toBe("replicas: 12");

  await retype(page, "Manifests", manifests.replace("12", "7"));
  expect(await verdictOf(page)).toContain("Admitted");
  await page.reload();
  expect(await verdictOf(page)).toContain("Admitted");

  const file = join(project.folder, "policies/replica-limit.yaml");
  const original = readFileSync(file, "utf8");
  onTestFinished(() => writeFileSync(file, original));
  writeFileSync(file, original.replace("<= 10", "<= 5"));
  await page.reload();
  expect(await verdictOf(page)).toContain("Denied");
});

test("it shows the verdict on every release, and Back returns from an example", async () => {
  const page = await open(home);
  await verdictOf(page);
  await page.getByLabel("Example").selectOption("An upgrade that breaks");
  expect(await verdictOf(page)).toContain("Admitted");
  await until("every release", async () => (await page.locator("#releases .pending").count()) === 0);
  expect(await page.locator("#releases .denied").count()).toBe((await page.locator("#releases button").count()) - 1);

  await page.getByRole("button", { name: "Kubernetes 1.32" }).click();
  expect(await verdictOf(page)).toContain("Denied");
  await page.goBack();
  await editor(page, "Manifests").getByText("Deployment").waitFor();
});

test("it works by keyboard, from completion to a saved test that passes", async () => {
  const page = await open(home);
  await verdictOf(page);
  const tabTo = async (target) => {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press("Tab");
      if (await target.evaluate((element) => element.matches(":focus"))) return;
    }
    throw new Error(`Tab does not reach ${target}`);
  };
  await tabTo(page.getByRole("button", { name: "manifests, line 6" }));
  await page.keyboard.press("Enter");
  for (const key of ["End", "Enter", "p", "a", "u"]) await page.keyboard.press(key);
  await page.getByRole("option", { name: "paused" }).waitFor();
  // CodeMirror takes no key for a list in its first 75 ms.
  await page.waitForTimeout(100);
  await page.keyboard.press("Enter");
  await page.keyboard.type("true ");
  expect(await editor(page, "Manifests").innerText()).toContain("  replicas: 12\n  paused: true");

  await verdictOf(page);
  await tabTo(page.getByRole("button", { name: "Save as a test" }));
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  await download.saveAs(join(project.folder, "saved.yaml"));
  expect(await project.postern(["test", "saved.yaml"])).toContain("1 passed");
});

test("markup in a link stays text, and is shared again unchanged", async () => {
  const hostile = "</textarea><img src=x onerror=alert(1)><script>alert(2)</script>";
  const given = {
    manifests: `${manifests}---\n${JSON.stringify({ apiVersion: "v1", kind: hostile, metadata: { name: hostile } })}`,
    policies: policies.replace("run at most 10 replicas", JSON.stringify(hostile)),
    user: hostile,
  };
  const page = await open(await linkTo(given));
  expect(await verdictOf(page)).toContain("2 denied");
  expect(await page.locator(".remark").first().innerText()).toContain(hostile);
  await page.locator("#manifests .cm-lint-marker").first().hover();
  expect(await page.locator(".cm-diagnosticText").first().innerText()).toBe(hostile);
  expect(await page.locator("main img:not(.cm-widgetBuffer), main script").count()).toBe(0);

  await page.getByRole("button", { name: "Copy a link" }).click();
  const shared = await page.getByRole("textbox", { name: "Link" }).inputValue();
  expect(await caseInFragment(new URL(shared).hash)).toEqual(caseFrom(given));
  await page.goto(shared.slice(0, -20));
  await page.getByText("This link could not be opened").waitFor();
});

test("a costly policy leaves the page alive, and its worker is replaced", async () => {
  const page = await open(home);
  await verdictOf(page);
  await until("every release", async () => (await page.locator("#releases .pending").count()) === 0);
  await page.clock.install();
  const [first] = page.workers();
  const list = JSON.stringify([...Array(50).keys()]);
  const costly = policies.replace(
    "object.spec.replicas <= 10",
    `"${list}.all(a, ${list}.all(b, ${list}.all(c, a + b + c >= 0)))"`,
  );
  const many = Array.from({ length: 3000 }, (_, index) => manifests.replace("name: web", `name: web-${index}`));
  await page.goto(await linkTo({ manifests: many.join("---\n"), policies: costly }));
  await page.getByText("This case came in a link").waitFor();

  await Promise.all([once(first, "close"), page.clock.fastForward(10_000)]);
  expect(await verdictOf(page)).toContain("stopped after 10 seconds");
  await page.getByLabel("Example").selectOption("A mutation");
  expect(await verdictOf(page)).toContain("Admitted");
  expect(await page.locator(".diff").first().innerText()).toContain("+ team: platform");
});

test("it fits a phone, with the verdict in sight, and follows the colour scheme", async () => {
  const page = await open(home, { viewport: { width: 360, height: 700 }, colorScheme: "dark", isMobile: true });
  await verdictOf(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const { y, height } = await page.locator("#verdict").boundingBox();
  expect(Math.round(y + height)).toBe(700);

  const redOf = (locator, property) =>
    locator.evaluate((element, name) => Number(/\d+/.exec(getComputedStyle(element)[name])[0]), property);
  const lightOnDark = async () =>
    (await redOf(editor(page, "Manifests"), "color")) - (await redOf(page.locator(".pane").first(), "backgroundColor"));
  expect(await lightOnDark()).toBeGreaterThan(150);
  await page.emulateMedia({ colorScheme: "light" });
  expect(await lightOnDark()).toBeLessThan(-150);
});

test("the written site works below a path, offline, and runs no inline script", async () => {
  await project.postern(["playground", "--out", "www/try"]);
  const app = new Hono().use(serveStatic({ root: join(project.folder, "www") }));
  const host = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  onTestFinished(() => void host.close());
  await once(host, "listening");
  const page = await open(`http://127.0.0.1:${host.address().port}/try/`);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  host.close().closeAllConnections();
  await page.context().setOffline(true);

  await page.reload();
  await verdictOf(page);
  expect(await page.getByLabel("Example").innerText()).not.toContain("This project");
  await page.getByLabel("Example").selectOption("A Kyverno policy");
  await page.locator(".remark").getByText("name a version").waitFor();

  page.removeAllListeners("console");
  await expect(page.addScriptTag({ content: "document.title = 'ran'" })).rejects.toThrow("Content Security Policy");
  expect(readFileSync(join(project.folder, "www/try/licences.txt"), "utf8")).toContain("@codemirror/view");
});
