import type { FeatureGates } from "../../../src/release/gates.ts";
import { UsageError } from "../flags.ts";

export const FEATURE_GATES_OPTION = {
  "feature-gates": { value: "GATES", multiple: true, help: "As the API server's flag, such as ImageVolume=true" },
} as const;

/** What Go reads as a boolean, so that a cluster's own flag can be pasted. */
const SETTING = /^\s*([^=\s]+)\s*=\s*(?:(true|True|TRUE|t|T|1)|false|False|FALSE|f|F|0)\s*$/;

export function withGateFlags(
  configured: FeatureGates | undefined,
  flags: readonly string[] = [],
): FeatureGates | undefined {
  const settings = flags.flatMap((flag) => flag.split(",")).filter((setting) => setting.trim());
  return settings.length > 0 ? { ...configured, ...Object.fromEntries(settings.map(parseSetting)) } : configured;
}

function parseSetting(setting: string): [name: string, isOn: boolean] {
  const [, name, on] = SETTING.exec(setting) ?? [];
  if (!name) throw new UsageError(`--feature-gates: expected Name=true or Name=false, not ${JSON.stringify(setting)}`);
  return [name, on !== undefined];
}
