import { admissionConfiguration, callerKubeconfig } from "../../src/config/registration/caller-files.ts";
import { type Registration, webhookConfigurations } from "../../src/config/registration/configurations.ts";
import { dnsLabelFault } from "../../src/kube/names.ts";
import type { Observer } from "../../src/pipeline/events.ts";
import { stringifyYaml } from "../../src/yaml/write.ts";
import { defineCommand } from "./command.ts";
import { UsageError } from "./flags.ts";
import { describeNotice, readText } from "./project/resources.ts";
import { routePrefix } from "./project/route-prefix.ts";
import { CLUSTER_OPTION, loadAdmission, openProject, PROJECT_OPTIONS } from "./project.ts";
import { printable } from "./terminal.ts";

export const command = defineCommand({
  description:
    "Prints the two webhook configurations that make a cluster call Postern, with rules for what is loaded.\n" +
    "With --print, one of the files that make its API server send a token or a client certificate.",
  options: {
    ...PROJECT_OPTIONS,
    ...CLUSTER_OPTION,
    service: { value: "NAMESPACE/NAME[:PORT]", help: "The Service in front of Postern" },
    url: { value: "URL", help: "Postern's https URL, instead of a Service" },
    ca: { value: "FILE", help: "The CA of Postern's certificate, for the caBundle" },
    print: {
      value: "WHAT",
      choices: ["registrations", "admission-configuration", "kubeconfig"],
      help: "registrations unless given",
    },
  },
  examples: [
    {
      about: "Register a Service",
      command: "postern webhooks --service postern/postern --ca ca.crt | kubectl apply -f -",
    },
    {
      about: "Register one of many clusters",
      command: "postern webhooks --cluster east --url https://postern.example",
    },
    {
      about: "Make its API server send a token",
      command: "postern webhooks --cluster east --url https://postern.example --print kubeconfig",
    },
  ],
  async run(flags, _operands, io): Promise<number> {
    const print = (...documents: object[]): number => {
      io.stdout.write(documents.map(stringifyYaml).join("---\n"));
      return 0;
    };
    const warn = (message: string): unknown => io.stderr.write(`warning: ${printable(message)}\n`);
    if (flags.print === "admission-configuration") return print(admissionConfiguration());

    const project = await openProject(flags, io.cwd);
    const { cluster } = flags;
    if (project.config.clusters && !cluster) {
      throw new UsageError("the configuration has clusters: name one with --cluster");
    }
    const registration = { ...project.config.registration, ...addressFrom(flags) };
    if (!registration.service && !registration.url) {
      throw new UsageError("say where Postern is, with --service or --url");
    }
    if (flags.print === "kubeconfig") return print(callerKubeconfig(registration, project.settings(cluster).callers));

    const observe: Observer = (event) => event.type === "notice" && warn(describeNotice(event));
    const admission = await loadAdmission({ ...(await project.options(cluster)), observe });
    const target = {
      ...registration,
      prefix: routePrefix(project, cluster, io.env),
      ca: flags.ca && readCa(flags.ca, io.cwd),
    };
    const configurations = webhookConfigurations(admission.loaded(), target);
    if (configurations.every(({ webhooks }) => webhooks[0]?.rules?.length === 0)) {
      warn("no policy or plugin is loaded, so these ask for nothing");
    }
    return print(...configurations);
  },
});

function addressFrom({ service, url }: { service?: string; url?: string }): Registration {
  if (service && url) throw new UsageError("give --service or --url, not both");
  if (url) {
    if (/^https:\/\/[^\s?#@]+$/.test(url) && URL.canParse(url)) return { url, service: undefined };
    throw new UsageError("--url must be an https URL with no query, fragment or user");
  }
  if (!service) return {};
  const [, namespace = "", name = "", port = "443"] = /^([^/]+)\/([^:]+)(?::(\d+))?$/.exec(service) ?? [];
  if (dnsLabelFault(namespace) || dnsLabelFault(name) || !(Number(port) >= 1 && Number(port) <= 65535)) {
    throw new UsageError(`--service is NAMESPACE/NAME or NAMESPACE/NAME:PORT, not "${service}"`);
  }
  return { service: { namespace, name, port: Number(port) }, url: undefined };
}

/** Only the certificates: a key in the same file must not end up in an object that many may read. */
function readCa(file: string, cwd: string): string {
  const found = readText(file, cwd).match(/-----BEGIN CERTIFICATE-----[\w+/=\s]+-----END CERTIFICATE-----/g);
  if (!found) throw new Error(`${file}: expected a PEM certificate`);
  return `${found.join("\n")}\n`;
}
