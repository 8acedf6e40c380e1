import { X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import { caOf, issue, type KeyPair } from "./issue.ts";

/**
 * What the replicas agree on. A renewal takes three steps, an overlap apart: trust the next CA, serve the next
 * certificate, distrust the old CA. So whatever any replica serves, every API server already and still trusts it.
 */
export interface Certificates {
  readonly serving: KeyPair;
  readonly next?: KeyPair;
  /** The CAs of the registrations' caBundle. */
  readonly trusted: readonly string[];
}

export interface Circumstances {
  readonly hosts: readonly string[];
  readonly now: number;
  /** Whether the present state has been in the Secret and the registrations for a whole overlap. */
  readonly settled: boolean;
  readonly renewalRequested: boolean;
}

export interface Step {
  readonly certificates: Certificates;
  /** For the log. */
  readonly summary: string;
}

const HOUR = 3_600_000;
const LIFETIME = 365 * 24 * HOUR;

/** `trusted` stays trusted for an overlap: some replica may still serve a certificate from one of those CAs. */
export async function startAfresh(hosts: readonly string[], now: number, trusted: readonly string[]): Promise<Step> {
  const serving = await issueAt(now, hosts);
  return { certificates: { serving, trusted: [...trusted, caOf(serving)] }, summary: "issued a CA and certificate" };
}

/** The step that is due, if any. */
export async function nextStep(present: Certificates, circumstances: Circumstances): Promise<Step | undefined> {
  const { serving, next, trusted } = present;
  const { hosts, now, settled, renewalRequested } = circumstances;
  const certificate = new X509Certificate(serving.cert);
  const remaining = Date.parse(certificate.validTo) - now;

  // Calls fail already, so an overlap would only prolong that. Keeping the old names ends any tug of war between replicas.
  if (remaining <= 0 || !hosts.every((host) => covers(certificate, host))) {
    return startAfresh([...new Set([...hosts, ...dnsAndIpNames(certificate)])], now, trusted);
  }
  if (next) {
    return settled
      ? { certificates: { serving: next, trusted }, summary: "switched to the new certificate" }
      : undefined;
  }
  if (renewalRequested || remaining < LIFETIME / 3) {
    const issued = await issueAt(now, hosts);
    const certificates = { serving, next: issued, trusted: [...trusted, caOf(issued)] };
    return { certificates, summary: "issued the next CA and certificate" };
  }
  if (settled && trusted.length > 1) {
    return { certificates: { serving, trusted: [caOf(serving)] }, summary: "withdrew the old CA" };
  }
  return undefined;
}

function issueAt(now: number, hosts: readonly string[]): Promise<KeyPair> {
  // The API server's clock may be behind ours.
  return issue({ hosts, notBefore: new Date(now - HOUR), notAfter: new Date(now + LIFETIME) });
}

function covers(certificate: X509Certificate, host: string): boolean {
  return (isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host, { subject: "never" })) !== undefined;
}

function dnsAndIpNames({ subjectAltName = "" }: X509Certificate): string[] {
  return subjectAltName.split(", ").flatMap((entry) => /^(?:DNS|IP Address):(.+)/.exec(entry)?.[1] ?? []);
}
