import { ApiClient } from "../../src/cluster/client.ts";
import type { Resource } from "../../src/cluster/resource.ts";
import { restReader } from "../../src/cluster/rest-reader.ts";
import { matchedGroups, matchedResources } from "../../src/judge/audit/kinds.ts";
import { judgeByHooks, userNamed, withoutObject } from "../../src/judge/judgement.ts";
import { describe, describeFailure } from "../../src/judge/results/describe.ts";
import { RuleBook } from "../../src/judge/results/rules.ts";
import { type KubeObject, kindNameOf } from "../../src/kube/objects.ts";
import type { UserInfo } from "../../src/kube/request.ts";
import { messageOf } from "../../src/kube/status.ts";
import type { Pipeline } from "../../src/pipeline/pipeline.ts";
import { defineCommand } from "./command.ts";
import { CONNECTION_OPTIONS, connectBy } from "./connection.ts";
import { describeNotice, placeOfResource } from "./project/resources.ts";
import { CLUSTER_OPTION, loadAdmission, openProject, PROJECT_OPTIONS } from "./project.ts";
import { notify, OUTPUT_OPTION, Report } from "./report/report.ts";

interface Audit {
  readonly client: ApiClient;
  readonly pipeline: Pipeline;
  readonly rules: RuleBook;
  readonly report: Report;
  /** Empty for the whole cluster. */
  readonly namespace: string;
  readonly userInfo: UserInfo;
}

export const command = defineCommand({
  description:
    "Shows which of a cluster's objects your policies and plugins would deny or change, were they created now. " +
    "It only reads, and only the kinds that some rule matches.\n\n" +
    "Exits with 0 if nothing would be denied, 1 if something would, and 2 if it could not read everything.",
  options: {
    ...PROJECT_OPTIONS,
    ...CLUSTER_OPTION,
    namespace: { value: "NAME", short: "n", help: "Only the objects in this namespace" },
    as: { value: "USER", help: "The user that the rules see" },
    "as-group": { value: "GROUP", multiple: true, help: "A group of that user" },
    output: OUTPUT_OPTION,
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
    const project = await openProject(flags, io.cwd);
    const options = await project.options(flags.cluster);
    const connection = await connectBy(flags, project, io);
    const admission = await loadAdmission({
      ...options,
      cluster: restReader(connection, { ttlSeconds: 300, shareCalls: true }),
      observe: (event) => event.type === "notice" && notify(io, describeNotice(event)),
    });
    const pipeline = admission.loaded();
    const { mutate, validate } = pipeline.webhook;
    if (mutate.steps.length + validate.steps.length === 0) {
      throw new Error("there is no policy or plugin to try: name some with --config or --resources");
    }

    const client = new ApiClient(connection);
    const { namespace = "" } = flags;
    const rules = new RuleBook(
      pipeline.environment.kubernetesVersion,
      options.resources as KubeObject[],
      placeOfResource,
    );
    const report = new Report(flags.output, io);
    await auditAll({ client, pipeline, rules, report, namespace, userInfo: userNamed(flags.as, flags["as-group"]) });
    if (report.count === 0) {
      notify(io, `no object${namespace && ` in the namespace "${namespace}"`} is of a kind that the rules match`);
    }
    return report.end();
  },
});

/** A group or a kind that cannot be read is reported, and does not hide the rest. */
async function auditAll(audit: Audit): Promise<void> {
  const { client, pipeline, rules, report, namespace } = audit;
  const failure =
    (apiVersion: string, kind: string) =>
    (error: unknown): undefined => {
      const object = { apiVersion, kind, namespace: undefined, name: undefined };
      report.add(describeFailure({ object }, messageOf(error), rules));
    };
  for (const apiVersions of await matchedGroups(client, pipeline)) {
    const [preferred = ""] = apiVersions;
    const resources = await matchedResources(client, pipeline, apiVersions).catch(failure(preferred, preferred));
    for (const resource of resources ?? []) {
      if (namespace && !resource.namespaced) continue;
      await auditResource(audit, resource).catch(failure(resource.apiVersion, resource.kind));
    }
  }
}

async function auditResource(audit: Audit, resource: Resource): Promise<void> {
  const { client, pipeline, rules, report, userInfo } = audit;
  for await (const page of client.pages(kindNameOf(resource), audit.namespace)) {
    for (const object of page.objects) {
      const write = { object, namespace: object.metadata.namespace ?? "", userInfo };
      const judgement = await judgeByHooks(withoutObject(pipeline, write), write, resource.name);
      const result = describe(judgement, undefined, rules, { changes: true });
      report.add(result.verdict === "admitted" && result.changes?.length ? { ...result, verdict: "changed" } : result);
    }
  }
}
