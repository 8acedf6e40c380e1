import { hasCode } from "../../src/cluster/api-error.ts";
import type { Connection } from "../../src/cluster/connection.ts";
import { pause } from "../../src/cluster/pause.ts";
import { equal } from "../../src/kube/json.ts";
import { messageOf } from "../../src/kube/status.ts";
import { caOf, type KeyPair } from "./issue.ts";
import { type Configuration, hasRules } from "./merge.ts";
import { Registration } from "./registration.ts";
import { type Certificates, nextStep, type Step, startAfresh } from "./rotation.ts";
import { readSecret } from "./secret.ts";

export interface UpkeepOptions {
  readonly connection: Connection;
  /** The name of both webhook configurations. */
  readonly name: string;
  /** Issue and renew a certificate, and keep the caBundle in step. */
  readonly certificate?: CertificateOptions;
  /** Keep the webhooks in step with these. */
  readonly registrations?: () => readonly Configuration[];
  /** Whether this replica can answer. No rules are written before that. */
  isServing(): boolean;
  log(level: "info" | "warn" | "error", message: string): void;
}

export interface CertificateOptions {
  readonly namespace: string;
  readonly secret: string;
  readonly hosts: readonly string[];
  /** The time between the steps of a renewal. An hour unless given. */
  readonly overlapSeconds?: number;
  onChange(serving: KeyPair & { readonly ca: string }): void;
}

export interface Upkeep {
  /** Makes a round now. It never rejects: failures are logged, and the next round tries again. */
  sync(): Promise<void>;
  /**
   * False while no registration has rules and they cannot be given any, so that nothing is judged. Once there are
   * rules it stays true: a Service without endpoints would fail every write that they match.
   */
  ready(): boolean;
  /** Whether the last round left a registration missing or out of step. */
  failing(): boolean;
  close(): void;
}

const KINDS = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
const MAX_CONFLICTS = 5;

/**
 * Keeps the certificate and the registrations in order, in rounds a few seconds apart. Every replica does the same,
 * with no leader: the API server lets one write win, and the others read again. Resolves once there is a certificate.
 */
export async function startUpkeep(options: UpkeepOptions): Promise<Upkeep> {
  const { connection, name, certificate, log } = options;
  const overlapMs = (certificate?.overlapSeconds ?? 3600) * 1000;
  const intervalMs = Math.min(5000, overlapMs / 4);
  const registrations = KINDS.map((kind) => new Registration(connection, kind, name));
  const stop = new AbortController();
  const missing = new Set<string>();
  let held: Certificates | undefined;
  /** Since when `held` has been in the Secret and the registrations, by this replica's own clock. */
  let steadySince: number | undefined;
  let readySince: number | undefined;
  let isReady = true;
  let isFailing = false;

  async function agreeOnCertificates({ namespace, secret, hosts, onChange }: CertificateOptions): Promise<void> {
    const shared = await readSecret(connection, namespace, secret);
    const now = Date.now();
    const steady = equal(shared.certificates, held) && registrations.every((one) => one.trusts(held?.trusted ?? []));
    steadySince = steady ? (steadySince ?? now) : undefined;
    const settled = now - (steadySince ?? now) >= overlapMs;

    const step = shared.certificates
      ? await nextStep(shared.certificates, { hosts, now, settled, renewalRequested: shared.renewalRequested })
      : await refill(hosts, now);
    if (step) {
      await shared.write(step.certificates);
      steadySince = undefined;
      log("info", `Secret ${namespace}/${secret}: ${step.summary}`);
    }
    const agreed = (step?.certificates ?? shared.certificates) as Certificates;
    if (agreed.serving.cert !== held?.serving.cert) onChange({ ...agreed.serving, ca: caOf(agreed.serving) });
    held = agreed;
  }

  /** For a Secret that is missing or damaged. */
  async function refill(hosts: readonly string[], now: number): Promise<Step> {
    if (held) return { certificates: held, summary: "restored the certificate" };
    return startAfresh(hosts, now, [...new Set(registrations.flatMap(({ trusted }) => trusted))]);
  }

  async function read(registration: Registration): Promise<void> {
    const { kind } = registration;
    if (await registration.read()) missing.delete(kind);
    else if (!missing.has(kind)) {
      missing.add(kind);
      log("warn", `there is no ${kind} "${name}": install the chart, or apply the output of \`postern webhooks\``);
    }
  }

  function webhooksFor({ kind }: Registration): Configuration["webhooks"] {
    const derived = options.registrations?.();
    return derived && (derived.find((found) => found.kind === kind)?.webhooks ?? []);
  }

  /** A dry run tells, as real rules would fail writes until a replica is ready. */
  async function canRegister(registration: Registration): Promise<boolean> {
    const webhooks = webhooksFor(registration);
    return !hasRules({ webhooks }) || registration.accepts({ webhooks, trusted: held?.trusted });
  }

  async function update(registration: Registration): Promise<void> {
    // A Service sends nothing to a replica until the kubelet has seen it ready. Rules before then would fail writes.
    const reachable = readySince !== undefined && Date.now() - readySince >= intervalMs;
    const webhooks = reachable ? webhooksFor(registration) : undefined;
    if (stop.signal.aborted || !(webhooks || held)) return;
    const changed = await registration.update({ webhooks, trusted: held?.trusted });
    if (changed) log("info", `updated the ${registration.kind} "${name}"`);
  }

  function report(error: unknown): void {
    log("error", `certificate and registration upkeep: ${messageOf(error)}`);
  }

  /** Rejects only for the Secret: trouble with a registration must not keep a replica from serving. */
  async function round(conflicts = 0): Promise<void> {
    const isConflict = (error: unknown): boolean => hasCode(error, 409) && conflicts < MAX_CONFLICTS;
    let failed = false;
    const fail = (error: unknown): false => {
      if (isConflict(error)) throw error;
      failed = true;
      report(error);
      return false;
    };
    try {
      // Registrations are read before the Secret, so writing one with an outdated caBundle ends in a conflict.
      await Promise.all(registrations.map((registration) => read(registration).catch(fail)));
      if (certificate) await agreeOnCertificates(certificate);
      const judgesNothing = registrations.every((registration) => registration.hasRules === false);
      const trials = judgesNothing ? registrations.map((registration) => canRegister(registration).catch(fail)) : [];
      isReady = (await Promise.all(trials)).every(Boolean);
      readySince = isReady && options.isServing() ? (readySince ?? Date.now()) : undefined;
      for (const registration of registrations) await update(registration).catch(fail);
      isFailing = failed || missing.size > 0;
    } catch (error) {
      if (isConflict(error)) return round(conflicts + 1);
      // The other replicas may be cut off too, and need a whole overlap to catch up.
      steadySince = undefined;
      isFailing = true;
      throw error;
    }
  }

  let last = round();
  await last;
  const sync = (): Promise<void> => (last = last.then(() => (stop.signal.aborted ? undefined : round())).catch(report));
  void (async () => {
    while (!stop.signal.aborted) await pause(intervalMs, stop.signal).then(sync);
  })();
  return { sync, ready: () => isReady, failing: () => isFailing, close: () => stop.abort() };
}
