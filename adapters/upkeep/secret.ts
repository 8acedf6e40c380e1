import { createPrivateKey, X509Certificate } from "node:crypto";
import type { Secret } from "../../schemas/types/core-v1.ts";
import { unlessMissing } from "../../src/cluster/api-error.ts";
import { type Connection, sendJson } from "../../src/cluster/connection.ts";
import { caOf, certificatesIn, type KeyPair } from "./issue.ts";
import type { Certificates } from "./rotation.ts";

/** An operator sets this annotation on the Secret to start a renewal. */
const RENEW = "postern/renew";

export interface SharedSecret {
  /** Absent if the Secret is missing, empty or damaged. */
  readonly certificates: Certificates | undefined;
  readonly renewalRequested: boolean;
  /** Rejects with a 409 if another replica has written since the read. */
  write(certificates: Certificates): Promise<void>;
}

export async function readSecret(connection: Connection, namespace: string, name: string): Promise<SharedSecret> {
  const collection = `/api/v1/namespaces/${encodeURIComponent(namespace)}/secrets`;
  const path = `${collection}/${encodeURIComponent(name)}`;
  const secret = await unlessMissing(sendJson<Secret>(connection, { path }));
  const { [RENEW]: renew, ...annotations } = secret?.metadata?.annotations ?? {};
  const { "next.crt": _cert, "next.key": _key, ...kept } = secret?.data ?? {};

  return {
    certificates: fromData(secret?.data ?? {}),
    renewalRequested: renew !== undefined,
    async write(certificates) {
      const metadata = { ...secret?.metadata, name, annotations };
      const body = {
        apiVersion: "v1",
        kind: "Secret",
        ...secret,
        metadata,
        data: { ...kept, ...toData(certificates) },
      };
      await sendJson(connection, secret ? { method: "PUT", path, body } : { method: "POST", path: collection, body });
    },
  };
}

function toData({ serving, next, trusted }: Certificates): Record<string, string> {
  return {
    "ca.crt": btoa(trusted.join("")),
    "tls.crt": btoa(serving.cert),
    "tls.key": btoa(serving.key),
    ...(next && { "next.crt": btoa(next.cert), "next.key": btoa(next.key) }),
  };
}

function fromData(data: Readonly<Record<string, string>>): Certificates | undefined {
  const text = (key: string): string => atob(data[key] ?? "");
  const [serving, next] = ["tls", "next"].map((name) =>
    ifUsable({ cert: text(`${name}.crt`), key: text(`${name}.key`) }),
  );
  if (!serving) return undefined;
  const trusted = new Set([...certificatesIn(text("ca.crt")), caOf(serving), caOf(next ?? serving)]);
  return { serving, ...(next && { next }), trusted: [...trusted] };
}

function ifUsable(pair: KeyPair): KeyPair | undefined {
  try {
    const certificate = new X509Certificate(pair.cert);
    const signed = certificate.verify(new X509Certificate(caOf(pair)).publicKey);
    return signed && certificate.checkPrivateKey(createPrivateKey(pair.key)) ? pair : undefined;
  } catch {
    return undefined;
  }
}
