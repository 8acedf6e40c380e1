import { ApiClient } from "../../../src/cluster/client.ts";
import { auditCluster } from "../../../src/judge/audit/audit.ts";
import { REPORT_APIS } from "../../../src/judge/audit/policy-reports.ts";
import { userNamed } from "../../../src/judge/judgement.ts";
import { RuleBook } from "../../../src/judge/results/rules.ts";
import type { KubeObject } from "../../../src/kube/objects.ts";
import { stringifyYaml } from "../../../src/yaml/write.ts";
import { patientReader } from "../check/cluster.ts";
import { SKIP_PODS_OPTION } from "../check/options.ts";
import { defineCommand } from "../command.ts";
import { CONNECTION_OPTIONS, connectBy } from "../connection.ts";
import { describeNotice, placeOfResource } from "../project/resources.ts";
import { CLUSTER_OPTION, loadAdmission, openProject, PROJECT_OPTIONS } from "../project.ts";
import { notify, OUTPUT_OPTION, Report } from "../report/report.ts";
import { withClusterVersion } from "../serve/cluster-version.ts";
import { writeReports } from "./reports.ts";

export const command = defineCommand({
  description:
    "Shows which of a cluster's objects your policies and plugins would deny or change, were they created now. " +
    "It reads only the kinds that some rule matches, and writes nothing but the reports of --store.\n\n" +
    "Exits with 0 if nothing would be denied, 1 if something would, and 2 if it could not read everything.",
  options: {
    ...PROJECT_OPTIONS,
    ...CLUSTER_OPTION,
    namespace: { value: "NAME", short: "n", help: "Only the objects in this namespace" },
    as: { value: "USER", help: "The user that the rules see" },
    "as-group": { value: "GROUP", multiple: true, help: "A group of that user" },
    ...SKIP_PODS_OPTION,
    output: { ...OUTPUT_OPTION, choices: [...OUTPUT_OPTION.choices, "openreports", "wgpolicyk8s"] },
    store: { help: "Store the reports of --output openreports or wgpolicyk8s in the cluster" },
    ...CONNECTION_OPTIONS,
  },
  examples: [
    { about: "Try a policy before you enforce it", command: "postern audit --resources policies/pinned-images.yaml" },
    {
      about: "Audit one namespace of another cluster",
      command: "postern audit --context staging --namespace shop --output json",
    },
  ],
  async run(flags, _operands, io) {
    const { output, store } = flags;
    const isReports = output === "openreports" || output === "wgpolicyk8s";
    if (store && !isReports) throw new Error("--store needs --output openreports or wgpolicyk8s");
    const project = await openProject(flags, io.cwd);
    const options = await project.options(flags.cluster);
    const connection = await connectBy({ ...flags, onlyReads: true }, project, io);
    const admission = await loadAdmission({
      ...(await withClusterVersion(options, connection, () => {})),
      cluster: patientReader(connection),
      observe: (event) => event.type === "notice" && notify(io, describeNotice(event)),
    });
    const pipeline = admission.loaded();
    const { mutate, validate } = pipeline.webhook;
    if (mutate.steps.length + validate.steps.length === 0) {
      throw new Error("there is no policy or plugin to try: name some with --config or --resources");
    }

    const { resources = [], plugins = [] } = options;
    const { kubernetesVersion } = pipeline.environment;
    const { namespace = "" } = flags;
    const client = new ApiClient(connection);
    const results = auditCluster({
      client,
      admission,
      rules: new RuleBook(kubernetesVersion, resources as KubeObject[], plugins, placeOfResource),
      namespace,
      userInfo: userNamed(flags.as, flags["as-group"]),
      judgesPods: !flags["skip-pods"],
    });
    if (isReports) return writeReports(results, REPORT_APIS[output], store ? { client, namespace } : undefined, io);

    const report = new Report(output, io, io.stdout, stringifyYaml);
    for await (const result of results) report.add(result);
    if (report.count === 0) {
      notify(io, `no object${namespace && ` in the namespace "${namespace}"`} is of a kind that the rules match`);
    }
    return report.end();
  },
});
