// Helm 4 applies on the server, and so stops at any field that a replica owns.
import { afterAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../adapters/node/connect.ts";
import { startUpkeep } from "../../adapters/upkeep/upkeep.ts";
import { parseConfig } from "../../src/config/parse.ts";
import { webhookConfigurations } from "../../src/config/registration/configurations.ts";
import { createAdmission } from "../../src/index.ts";
import { startApiServer } from "../support/api-server.ts";
import { helm, installChart } from "../support/chart.ts";
import { until } from "../support/processes.ts";

const server = await startApiServer();
afterAll(() => server.stop());

const PATH = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/postern";
const onWidgets = (name, kind, failurePolicy) => ({ name, failurePolicy, match: { kinds: [kind] }, validate() {} });
const plugins = [onWidgets("a", "a.example/v1/Widget", "Fail"), onWidgets("b", "b.example/v1/Widget", "Ignore")];
const pipeline = (await createAdmission({ plugins })).loaded();
const live = async () => (await server.request("GET", PATH)).body.webhooks;

/** The upkeep of a replica that starts now, from the chart's postern.yaml. */
async function replica() {
  const { body } = await server.request("GET", "/api/v1/namespaces/postern/configmaps/postern-config");
  const {
    registration,
    callers,
    server: { tls },
  } = parseConfig(body.data["postern.yaml"]).config;
  const prefix = callers ? "/secret" : "";
  const upkeep = await startUpkeep({
    connection: await connect({ kubeconfig: server.kubeconfig }),
    name: "postern",
    registrations: () => webhookConfigurations(pipeline, { ...registration, prefix }),
    certificate: {
      namespace: "postern",
      secret: tls.secret,
      hosts: ["postern.test"],
      overlapSeconds: 1,
      onChange() {},
    },
    isServing: () => true,
    log() {},
  });
  onTestFinished(upkeep.close);
  await until("the rules", async () => (await live())[1]?.clientConfig.service.path === `${prefix}/validate`);
  return upkeep;
}

const SECRET_PATH = { config: { callers: { secretPaths: [{ env: "SECRET_PATH" }] } } };

test("an upgrade that changes nothing keeps the secret path", async () => {
  await installChart(server, SECRET_PATH);
  const { sync, close } = await replica();
  await sync();
  close();
  const before = await live();

  await installChart(server, SECRET_PATH);

  expect(await live()).toEqual(before);
});

test("a running replica follows a change of port, and its rollback", async () => {
  const { sync } = await replica();
  const ports = () => sync().then(async () => (await live()).map(({ clientConfig }) => clientConfig.service.port));

  await installChart(server, { ...SECRET_PATH, servicePort: 8443 });
  expect(await ports()).toEqual([8443, 8443]);

  await helm(["rollback", "postern"], server);
  expect(await ports()).toEqual([443, 443]);
});

test("the secret path can go, and the certificate's source can change", async () => {
  (await replica()).close();

  await installChart(server, { tls: { source: "secret", secretName: "own", ca: "PEM" } });

  expect((await live())[0].clientConfig).toMatchObject({ caBundle: btoa("PEM"), service: { path: "/validate" } });
  await helm(["rollback", "postern"], server);
});
