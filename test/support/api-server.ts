import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request as httpsRequest } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseJson, stringifyJson } from "../../src/kube/json-text.ts";
import { type Background, freePorts, run, startProcess, until } from "./processes.ts";
import { kubeProgram, type Minor } from "./programs.ts";

export interface ApiServerOptions {
  /** 1.34 unless given. */
  version?: Minor;
  /** More flags for kube-apiserver. */
  flags?: string[];
  /** Leaves the ServiceAccount admission plugin on. */
  serviceAccounts?: boolean;
}

export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;

/** A real kube-apiserver and etcd on loopback, with RBAC, and with no nodes or controllers. */
export async function startApiServer({ version = "1.34", flags = [], serviceAccounts = false }: ApiServerOptions = {}) {
  const programs = { etcd: kubeProgram("etcd", version), server: kubeProgram("kube-apiserver", version) };
  const directory = mkdtempSync(join(tmpdir(), "postern-api-server-"));
  const [port, etcdPort, peerPort] = await freePorts(3);
  const url = `https://127.0.0.1:${port}`;
  const caFile = join(directory, "apiserver.crt");
  const token = randomUUID();
  const agent = new Agent({ keepAlive: true });

  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(directory, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));
  writeFileSync(join(directory, "tokens.csv"), `${token},admin,admin,system:masters\n`);

  const etcd = startProcess(programs.etcd, etcdFlags(etcdPort, peerPort), { cwd: directory });
  let server: Background;

  const request = requester({ url, token, agent, readCa: () => readFileSync(caFile, "utf8") });

  function writeKubeconfig(user: object, serverUrl = url): string {
    const path = join(directory, `kubeconfig-${randomUUID()}`);
    const config = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "test",
      contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
      clusters: [{ name: "test", cluster: { server: serverUrl, "certificate-authority": caFile } }],
      users: [{ name: "test", user }],
    };
    writeFileSync(path, JSON.stringify(config));
    return path;
  }

  const kubeconfig = writeKubeconfig({ token });

  /** Resolves to standard output, and rejects with standard error. */
  async function kubectl(args: string[], input?: string): Promise<string> {
    const common = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${join(directory, "kubectl")}`];
    const { code, stdout, stderr } = await run(kubeProgram("kubectl", version), [...common, ...args], { input });
    if (code !== 0) throw new Error(`kubectl ${args.join(" ")}: ${stderr}`);
    return stdout;
  }

  /** Applies the objects in order, and waits until any CRDs among them are served. */
  async function apply(...objects: any[]): Promise<void> {
    await kubectl(
      ["apply", "--server-side", "-f", "-"],
      stringifyJson({ apiVersion: "v1", kind: "List", items: objects }),
    );
    for (const { spec } of objects.filter(({ kind }) => kind === "CustomResourceDefinition")) {
      const discovery = `/apis/${spec.group}/${spec.versions.find(({ served }) => served).name}`;
      const listed = async () => (await request("GET", discovery)).body.resources;
      await until(spec.names.kind, async () => (await listed()).some(({ kind }) => kind === spec.names.kind));
    }
  }

  async function start(): Promise<void> {
    server = startProcess(programs.server, [...serverFlags(version, port, etcdPort, serviceAccounts), ...flags], {
      cwd: directory,
    });
    const answers = async (path) => (await request("GET", path)).status === 200;
    const ready = async () => (await answers("/readyz")) && answers("/api/v1/namespaces/default");
    await until("kube-apiserver", async () => !server.running() || ready(), 170_000);
    if (!server.running()) throw new Error(`kube-apiserver exited:\n${server.output().slice(-2000)}`);
  }

  /** Kills the API server, runs `whileDown`, and starts it again with the same address and data. */
  async function restart(whileDown?: () => unknown): Promise<void> {
    await server.stop();
    await whileDown?.();
    await start();
  }

  async function stop(): Promise<void> {
    agent.destroy();
    await Promise.all([server.stop(), etcd.stop()]);
    rmSync(directory, { recursive: true, force: true });
  }

  await start().catch(async (error) => {
    await stop();
    throw error;
  });
  const log = () => server.output();
  return {
    version,
    url,
    token,
    caFile,
    directory,
    kubeconfig,
    writeKubeconfig,
    request,
    kubectl,
    apply,
    log,
    pid: () => server.pid,
    etcdPid: etcd.pid,
    restart,
    stop,
  };
}

/** Calls any API server over HTTPS. */
export function requester({ url, token, agent, readCa }) {
  let ca: string;
  /** `body` is sent as JSON unless it is a string. The answer's `body` is parsed if it is JSON. */
  return async function request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const call = httpsRequest(url + path, {
      method,
      agent,
      ca: (ca ||= readCa()),
      headers: { authorization: `Bearer ${token}`, "content-type": type, ...headers },
    });
    const sent = typeof body === "object" ? stringifyJson(body) : (body as string | undefined);
    // Node frames a DELETE's body only if it is told the length.
    if (sent) call.setHeader("content-length", Buffer.byteLength(sent));
    const [response] = await once(call.end(sent), "response");
    const text = (await response.setEncoding("utf8").toArray()).join("");
    const isJson = response.headers["content-type"]?.includes("json");
    return {
      status: response.statusCode as number,
      headers: response.headers,
      body: (isJson ? parseJson(text) : text) as any,
    };
  };
}

function etcdFlags(port: number, peerPort: number): string[] {
  const [clients, peers] = [`http://127.0.0.1:${port}`, `http://127.0.0.1:${peerPort}`];
  return [
    "--data-dir=etcd",
    `--listen-client-urls=${clients}`,
    `--advertise-client-urls=${clients}`,
    `--listen-peer-urls=${peers}`,
    `--initial-advertise-peer-urls=${peers}`,
    `--initial-cluster=default=${peers}`,
  ];
}

function serverFlags(version: Minor, port: number, etcdPort: number, serviceAccounts: boolean): string[] {
  const mutatingPolicies = [
    "--feature-gates=MutatingAdmissionPolicy=true",
    "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
  ];
  return [
    `--etcd-servers=http://127.0.0.1:${etcdPort}`,
    "--bind-address=127.0.0.1",
    `--secure-port=${port}`,
    "--cert-dir=.",
    // A loopback address is refused as the endpoint of the "kubernetes" Service.
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    "--service-cluster-ip-range=10.96.0.0/16",
    "--token-auth-file=tokens.csv",
    "--authorization-mode=RBAC",
    "--service-account-issuer=https://kubernetes.default.svc",
    "--service-account-key-file=accounts.key",
    "--service-account-signing-key-file=accounts.key",
    // No controller runs to give each namespace its default account.
    ...(serviceAccounts ? [] : ["--disable-admission-plugins=ServiceAccount"]),
    "--allow-privileged",
    ...(version === "1.34" ? mutatingPolicies : []),
  ];
}
