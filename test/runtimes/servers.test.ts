import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { connect as connectHttp2 } from "node:http2";
import { Agent } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { fileURLToPath } from "node:url";
import { describe, test } from "vitest";
import { makeCertificate } from "../support/certificates.ts";
import { call } from "../support/https.ts";
import { startProcess, until } from "../support/processes.ts";
import { RUNTIMES } from "./runtimes.ts";

const FIXTURE = fileURLToPath(new URL("fixtures/echo-server.ts", import.meta.url));
const [first, second] = [await makeCertificate(), await makeCertificate()];
const ca = [first.ca, second.ca];
const serialOf = ({ cert }) => new X509Certificate(cert).serialNumber;

describe.concurrent.each(RUNTIMES)("$name", ({ name, adapter, command }) => {
  function launch(context, options, [binary, ...flags] = command) {
    const loader = name === "Node" ? ["--import", "tsx"] : [];
    const settings = JSON.stringify({ host: "127.0.0.1", port: 0, tls: first, ...options });
    const server = startProcess(binary, [...flags, ...loader, FIXTURE, adapter, settings]);
    context.onTestFinished(() => void server.stop());
    return server;
  }

  async function start(context, options = {}, words = command) {
    const server = launch(context, options, words);
    const port = Number(await until("a port", () => /port (\d+)/.exec(server.output())?.[1]));
    const agent = new Agent({ keepAlive: true });
    context.onTestFinished(() => agent.destroy());
    const post = (path, body = {}, more = {}) => call(port, path, { ca, agent, body, ...more });
    return { ...server, port, post, serial: async () => (await post("/", {}, { agent: false })).serial };
  }

  test("replaces its certificate under load without a failed call", async (context) => {
    const { post, serial } = await start(context);
    let loaded = true;
    const load = Promise.allSettled(
      Array.from({ length: 8 }, async () => {
        for (; loaded; await sleep(5)) context.expect((await post("/")).status).toBe(200);
      }),
    );
    await sleep(300);

    context.expect((await post("/tls", second)).json).toBe("ok");
    await sleep(4000);
    loaded = false;

    context.expect((await load).filter(({ status }) => status === "rejected")).toEqual([]);
    for (let count = 0; count < 8; count++) context.expect(await serial()).toBe(serialOf(second));
  });

  if (name === "Deno") {
    test("replaces its certificate without --unstable-net too", async (context) => {
      const { post, serial } = await start(context, {}, command.toSpliced(command.indexOf("--unstable-net"), 1));

      context.expect((await post("/tls", second)).json).toBe("ok");

      context.expect(await serial()).toBe(serialOf(second));
    });
  }

  test("keeps its certificate when the new one does not fit its key", async (context) => {
    const { post, serial } = await start(context);

    context.expect((await post("/tls", { ...second, key: first.key })).json).toContain("does not belong");
    context.expect((await post("/tls", { ...second, cert: "" })).json).toContain("not valid PEM");

    context.expect(await serial()).toBe(serialOf(first));
  });

  test("refuses a port that another server holds", async (context) => {
    const other = launch(context, { port: (await start(context)).port });

    await until("the exit", () => !other.running());

    context.expect(other.output()).toContain("EADDRINUSE");
  });

  test("asks callers to hang up, finishes its calls, and lets the process end", async (context) => {
    const { post, running, output } = await start(context);
    const slow = post("/slow", { ms: 3000 });
    await sleep(100);

    await post("/close", { delaySeconds: 2 });

    const closing = { status: 200, headers: { connection: "close" } };
    context.expect(await post("/")).toMatchObject(closing);
    context.expect(await slow).toMatchObject(closing);
    await until("the exit", () => !running() && output().includes("closed"));
  });

  // Waiting out the API server's 90 s would be too slow: this outlasts Node's default of 5 s and Bun's of 10 s.
  test("keeps an idle connection", async (context) => {
    const { post } = await start(context);
    await post("/");

    await sleep(15_000);

    context.expect(await post("/")).toMatchObject({ status: 200, reused: true });
  });

  // A second piece could wait 40 ms for the caller's ACK of the first.
  test("sends a long answer in one piece", async (context) => {
    const socket = connect({ host: "127.0.0.1", port: (await start(context)).port, ca });
    context.onTestFinished(() => void socket.destroy());

    socket.write("GET /long HTTP/1.1\r\nHost: localhost\r\n\r\n");

    context.expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 200.*"x{3000}"/s);
  });

  test("serves a caller that offers HTTP/2", async (context) => {
    const { port } = await start(context);
    const socket = connect({ host: "127.0.0.1", port, ca, ALPNProtocols: ["h2", "http/1.1"] });
    context.onTestFinished(() => void socket.destroy());
    await once(socket, "secureConnect");

    if (socket.alpnProtocol === "h2") {
      const session = connectHttp2(`https://127.0.0.1:${port}`, { createConnection: () => socket }).on(
        "error",
        () => {},
      );
      const [headers] = await once(session.request({ ":method": "POST" }).end("{}"), "response");
      context.expect(headers[":status"]).toBe(200);
    } else {
      socket.write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
      context.expect(String(await once(socket, "data"))).toContain("HTTP/1.1 200");
    }
  });

  if (adapter === "node") {
    test("names a client only if the client CA signed its certificate", async (context) => {
      const [east, impostor] = await Promise.all([1, 2].map(() => makeCertificate({ client: "CN=east" })));
      const { post } = await start(context, { tls: { ...first, clientCa: east.ca } });
      const nameOf = async ({ cert, key }) => (await post("/", {}, { agent: false, cert, key })).json.clientName;

      context.expect(await nameOf(east)).toBe("east");
      context.expect(await nameOf(impostor)).toBeUndefined();
      context.expect(await nameOf({})).toBeUndefined();
    });
  }

  if (adapter !== "node") {
    test("refuses a client CA, which it could not honour", async (context) => {
      const server = launch(context, { tls: { ...first, clientCa: first.ca } });

      await until("the exit", () => !server.running());

      context.expect(server.output()).toContain("does not reveal client certificates");
    });
  }
});
