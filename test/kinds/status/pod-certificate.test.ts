import "reflect-metadata";
import { X509CertificateGenerator } from "@peculiar/x509";
import { describe } from "vitest";
import { timestampOf } from "../../../src/kube/values/timestamp.ts";
import { writesOfKind } from "../support/manifest.ts";

const now = Math.floor(Date.now() / 1000) * 1000;
const inHours = (hours: number) => new Date(now + hours * 3_600_000);
const signingAlgorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const keys = await crypto.subtle.generateKey(signingAlgorithm, true, ["sign", "verify"]);
const outcome = (type: string) => [{ type, status: "True", reason: type, lastTransitionTime: "2020-01-01T00:00:00Z" }];

async function issuedFor(hours: number) {
  const [notBefore, notAfter] = [inHours(0), inHours(hours)];
  const certificate = await X509CertificateGenerator.createSelfSigned({ keys, signingAlgorithm, notBefore, notAfter });
  const times = {
    notBefore: timestampOf(notBefore),
    notAfter: timestampOf(notAfter),
    beginRefreshAt: timestampOf(inHours(1)),
  };
  return { conditions: outcome("Issued"), certificateChain: certificate.toString("pem"), ...times };
}

const [issued, tooLong] = await Promise.all([issuedFor(2), issuedFor(25)]);

describe("the status of a PodCertificateRequest", () => {
  const subjects = ["pod", "serviceAccount", "node"].flatMap((each) => [
    [`${each}Name`, "a"],
    [`${each}UID`, "a"],
  ]);
  const spec = { signerName: "example.com/a", stubPKCS10Request: "eA==", ...Object.fromEntries(subjects) };
  const status = writesOfKind("certificates.k8s.io/v1/PodCertificateRequest", { spec })
    .since(37)
    .updating()
    .through("status")
    .at("status");

  status.admits("a certificate", { "": issued });
  status.admits("a denial", { ".conditions": outcome("Denied") });
  status.refuses("a denial with a certificate", { "": issued, ".conditions": outcome("Denied") }, " Invalid");
  status.refuses(
    "an end that is not the certificate's",
    { "": issued, ".notAfter": tooLong.notAfter },
    ".notAfter Invalid",
  );
  status.refuses("a longer life than was asked for", { "": tooLong }, ".certificateChain Invalid");
  status.updating({ ".conditions": outcome("Denied") }).refuses("a second answer", { "": issued }, " Invalid");
});
