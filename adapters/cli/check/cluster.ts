import type { AdmissionOptions } from "../../../src/admission.ts";
import type { Connection } from "../../../src/cluster/connection.ts";
import type { ClusterReader } from "../../../src/cluster/reader.ts";
import { restReader } from "../../../src/cluster/rest-reader.ts";
import type { CheckSettings } from "../../../src/judge/check/checker.ts";
import { DryRunner, whyNotStrict } from "../../../src/judge/check/cluster/dry-run.ts";
import { judgeOn } from "../../../src/judge/check/cluster/remote.ts";
import type { Io } from "../command.ts";
import { connectBy } from "../connection.ts";
import type { Project } from "../project.ts";
import { notify } from "../report/report.ts";
import { withClusterVersion } from "../serve/cluster-version.ts";
import type { CheckFlags } from "./options.ts";

export interface Cluster {
  readonly namespace: string;
  withItsVersion(options: AdmissionOptions): Promise<AdmissionOptions>;
  /** These two are absent when the cluster cannot validate strictly. */
  readonly reader?: ClusterReader;
  readonly remotely?: CheckSettings["remotely"];
}

/** For a run that asks the same of a cluster for each object. A list that it could not keep would be read each time. */
export function patientReader(connection: Connection): ClusterReader {
  return restReader(connection, { ttlSeconds: 3600, maxBytes: 512 << 20, timeoutSeconds: 30, shareCalls: true });
}

/** The cluster of `--server`. */
export async function openCluster(flags: CheckFlags, project: Project, io: Io): Promise<Cluster> {
  const connection = await connectBy(flags, project, io);
  const namespace = flags.namespace ?? connection.namespace ?? "default";
  const obstacle = await whyNotStrict(connection);
  const withItsVersion: Cluster["withItsVersion"] = (options) => withClusterVersion(options, connection, () => {});
  if (obstacle) {
    notify(io, `${obstacle}: checking with the local schemas instead`);
    return { namespace, withItsVersion };
  }
  const runner = new DryRunner(connection, flags.as);
  return {
    namespace,
    withItsVersion,
    reader: patientReader(connection),
    remotely: (world) => judgeOn(runner, world, namespace),
  };
}
