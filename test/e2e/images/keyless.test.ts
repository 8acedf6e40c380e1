import { afterAll, describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/index.ts";
import { verifyImages } from "../../../src/plugins/index.ts";
import "../../../src/testing/vitest.ts";
import { startRegistry } from "../../plugins/images/registry.ts";
import { pod } from "../../support/objects.ts";
import { startSigstore } from "./sigstore.ts";

const [sigstore, impostor, registry] = await Promise.all([startSigstore(), startSigstore(), startRegistry()]);
afterAll(registry.close);

const release = { subject: "https://git.example/team/app/release.yaml@main", issuer: "https://tokens.example" };
const identities = [{ issuer: release.issuer, subjectRegExp: "^https://git[.]example/team/" }];
const plugin = verifyImages({
  rules: [{ images: [`${registry.host}/*`], identities }],
  trustedRoot: sigstore.trustedRoot,
});
const { admit } = await createAdmission({ plugins: [plugin] });

describe.each(["tag", "bundle"])("a keyless signature in a %s", (format) => {
  test.each([
    ["the trusted identity", sigstore, release, undefined],
    ["another subject", sigstore, { ...release, subject: "https://git.example/other/app" }, "who is not trusted"],
    ["another issuer", sigstore, { ...release, issuer: "https://elsewhere.example" }, "who is not trusted"],
    ["another authority", impostor, release, "Sigstore does not vouch"],
    ["an identity that no log recorded", sigstore, { ...release, isLogged: false }, "Sigstore does not vouch"],
  ])("by %s", async (name, authority, signer, message) => {
    const repository = `${format}/${name.replaceAll(" ", "-")}`;
    await authority.sign(format, registry, repository, registry.push(repository), signer);
    const object = pod({ containers: [{ name: "app", image: `${registry.host}/${repository}:1` }] });
    if (message) expect(await admit({ object })).toBeDenied({ message });
    else expect(await admit({ object })).toBeAdmitted();
  });
});
