import type { ClusterReader } from "../../../src/cluster/reader.ts";
import { restReader } from "../../../src/cluster/rest-reader.ts";
import type { CheckSettings } from "../../../src/judge/check/checker.ts";
import { judgeRemotely } from "../../../src/judge/check/remote.ts";
import { DryRunner, whyNotStrict } from "../../../src/judge/check/server.ts";
import type { World } from "../../../src/judge/check/world.ts";
import type { Pipeline } from "../../../src/pipeline/pipeline.ts";
import type { Io } from "../command.ts";
import { connectBy } from "../connection.ts";
import type { Project } from "../project.ts";
import { notify } from "../report/report.ts";
import type { CheckFlags } from "./options.ts";

export interface Cluster {
  readonly namespace: string;
  /** These two are absent when the cluster cannot validate strictly. */
  readonly reader?: ClusterReader;
  judgeIn?(pipeline: Pipeline, world: World): CheckSettings["remotely"];
}

/** The cluster of `--server`. */
export async function openCluster(flags: CheckFlags, project: Project, io: Io): Promise<Cluster> {
  const connection = await connectBy(flags, project, io);
  const namespace = flags.namespace ?? connection.namespace ?? "default";
  const obstacle = await whyNotStrict(connection);
  if (obstacle) {
    notify(io, `${obstacle}: checking with the local schemas instead`);
    return { namespace };
  }
  const runner = new DryRunner(connection, flags.as);
  return {
    namespace,
    reader: restReader(connection, { ttlSeconds: 300, shareCalls: true }),
    judgeIn(pipeline, world) {
      const remote = { runner, pending: world.adopted(), defaultNamespace: namespace };
      return (write) => judgeRemotely(pipeline, remote, write);
    },
  };
}
