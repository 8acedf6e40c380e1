import * as v from "valibot";
import { limits } from "../http/option-shapes.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../kube/names.ts";
import { hostGlob } from "../options/kube-shapes.ts";
import * as is from "../options/shapes.ts";
import { fields, key, listOf, required, text, wholeNumber } from "../options/shapes.ts";
import { rolloutKeys } from "../pipeline/rollout/shapes.ts";
import { checkSection } from "./check.ts";

export type Config = v.InferOutput<ReturnType<typeof configSchema>>;
export type Secret = v.InferOutput<ReturnType<typeof secret>>;
export type ClusterConfig = NonNullable<Config["clusters"]>[string];

/** What postern.yaml may hold. It checks and never transforms, so that the JSON Schema made from it says the same. */
export function configSchema() {
  const version = v.literal(1, ({ input }) =>
    input === "1" ? "expected 1: drop the quotes" : "expected 1: this release of Postern reads no other format",
  );
  const clusters = is.mapOf(fields(clusterKeys()), is.named(dnsSubdomainFault));
  return fields({
    version: required(version, "The format of this file."),
    ...clusterKeys(),
    clusters: key(clusters, "Serves each under /clusters/NAME. The keys above are then their shared defaults."),
    allowAnonymous: key(
      is.flag(),
      "Lets anyone call where no callers are given: for one of many clusters, or in a Worker.",
    ),
    check: key(checkSection(), "The options of postern check."),
    server: key(server(), "How postern serve listens."),
    registration: key(registration(), "How the API server is told to call Postern."),
  });
}

function clusterKeys() {
  const minor = 'a version such as "1.34"';
  const version = v.union(
    [is.matching(/^v?1\.\d+(\.\d+)?$/, minor), v.pipe(v.number(), v.gtValue(1), v.ltValue(2))],
    is.expected(minor),
  );
  const inTree = fields({
    enable: key(listOf(text()), "In-tree plugins to add, such as ServiceAccount."),
    disable: key(listOf(text()), "In-tree plugins to leave out."),
  });
  return {
    kubernetesVersion: key(version, "Chooses among the schema packs that come with Postern."),
    schemas: key(text(), "A pack file from postern schemas, instead of kubernetesVersion."),
    featureGates: key(is.mapOf(is.flag()), "The API server's feature gates that differ from its version's defaults."),
    runtimeConfig: key(is.mapOf(is.flag()), "The APIs that the API server has turned on or off, such as api/beta."),
    resources: key(listOf(text()), "Files and folders of policies, bindings, parameters, CRDs and other objects."),
    plugins: key(listOf(plugin()), "Built-in plugins by name, and your own by file."),
    inTree: key(inTree, "The API server's own admission plugins, for check and /admit."),
    ...rolloutKeys(),
    allowedHosts: key(listOf(hostGlob()), "The hosts that policies may call, for HTTP and for image metadata."),
    callers: key(callers(), "Who may call. Any one credential is enough."),
    reader: key(reader(), "Where other objects are looked up. Without it they come from resources."),
  };
}

function plugin() {
  const withOptions = fields({
    use: required(text(), "A built-in plugin's name, or the path of a module."),
    options: key(is.mapOf(v.unknown()), "Passed to the plugin's factory."),
  });
  return v.union([text(), withOptions], is.expected("a name, a path, or the keys use and options"));
}

function secret() {
  const source = fields({
    env: key(is.matching(/^[A-Za-z_]\w*$/, "the name of an environment variable"), "The variable that holds it."),
    file: key(text(), "The file that holds it."),
  });
  const notInline = v.check(
    (value) => typeof value !== "string",
    "keep secrets out of this file: write env: NAME or file: PATH",
  );
  return v.pipe(v.unknown(), notInline, is.exactlyOne(source, ["env", "file"]));
}

function callers() {
  return is.where(
    fields({
      tokens: key(listOf(secret()), "Bearer tokens. List two while you rotate."),
      clientNames: key(listOf(text()), "Common names of client certificates that server.tls.clientCa signed."),
      secretPaths: key(listOf(secret()), "Secrets in the URL, for clusters that can send nothing else."),
    }),
    (lists) => Object.values(lists).some((list) => list && list.length > 0),
    "give tokens, clientNames or secretPaths",
  );
}

function reader() {
  const source = fields({
    inCluster: key(is.flag(), "As the Pod's service account."),
    kubeconfig: key(text(), "A kubeconfig file."),
    context: key(text(), "A context of that kubeconfig, instead of its current one."),
    server: key(
      is.url(/^https?:\/\/[^\s?#@]+$/, "a URL with no query or user"),
      "The API server's URL. The only form that a Worker can use.",
    ),
    token: key(secret(), "The bearer token for that server."),
    ca: key(text(), "A file with that server's CA."),
    maxBytes: key(wholeNumber(1), "The bound of the cache of looked-up objects, counted as JSON text."),
  });
  return is.where(
    is.exactlyOne(source, ["inCluster", "kubeconfig", "server"]),
    ({ kubeconfig, context, server, token, ca }) => Boolean((kubeconfig || !context) && (server || !(token || ca))),
    "context goes with kubeconfig, and token and ca with server",
  );
}

function server() {
  const tls = fields({
    cert: key(text(), "A PEM file with the certificate and its chain."),
    key: key(text(), "A PEM file with its key."),
    ca: key(text(), "A PEM file with the CA that signed it, so that its expiry is a metric too."),
    secret: key(is.named(dnsSubdomainFault), "Instead of cert and key: a Secret in which Postern keeps its own."),
    overlapSeconds: key(wholeNumber(1), "With secret: the time between the steps of a renewal."),
    clientCa: key(text(), "A PEM file with the CA of callers' certificates. Node only."),
  });
  return fields({
    host: key(text(), "The address to listen on."),
    port: key(wholeNumber(0, 65535), "The port to listen on."),
    metricsPort: key(wholeNumber(0, 65535), "Moves /metrics to a plain HTTP port, which also answers the probes."),
    tls: key(
      is.where(
        tls,
        ({ cert, key, secret }) => (secret ? !cert && !key : Boolean(cert && key)),
        "give cert and key, or else secret",
      ),
      "The serving certificate. Without it Postern speaks plain HTTP.",
    ),
    admit: key(
      is.flag(),
      "Whether to offer /admit. Unless given: only on loopback or behind credentials, and never in a Worker.",
    ),
    shutdownDelaySeconds: key(wholeNumber(0), "How long to keep serving after SIGTERM."),
    logAllowed: key(is.flag(), "Logs admitted requests too."),
    limits: key(limits(), "Bounds on what callers can make Postern hold."),
  });
}

function registration() {
  const service = fields({
    namespace: required(is.named(dnsLabelFault), "The Service's namespace, which is always exempt."),
    name: required(is.named(dnsLabelFault), "The Service's name."),
    port: key(wholeNumber(1, 65535), "The Service's port."),
  });
  return is.where(
    fields({
      name: key(is.named(dnsSubdomainFault), "The name of both webhook configurations."),
      service: key(service, "The Service in front of Postern."),
      url: key(
        is.url(/^https:\/\/[^\s?#@]+$/, "an https URL with no query or user"),
        "Instead of service: Postern's https URL.",
      ),
      failurePolicy: key(
        is.oneOf(["Fail", "Ignore"]),
        "Ignore lets every write through when Postern cannot be called.",
      ),
      timeoutSeconds: key(wholeNumber(1, 30), "How long the API server waits."),
      exemptNamespaces: key(listOf(is.named(dnsLabelFault)), "Never sent to Postern, like kube-system."),
      manage: key(is.flag(), "postern serve keeps both configurations in step with what is loaded."),
    }),
    ({ service, url }) => !(service && url),
    "give service or url, not both",
  );
}
