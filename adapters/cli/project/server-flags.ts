import { parseFlag } from "../../../src/kube/values/flag.ts";
import { UsageError } from "../flags.ts";

/** The API server's own flags, read as it reads them, so that a cluster's can be pasted. */
export const SERVER_OPTIONS = {
  "feature-gates": { value: "GATES", multiple: true, help: "As the API server's flag, such as ImageVolume=true" },
  "runtime-config": { value: "APIS", multiple: true, help: "As the API server's flag, such as api/beta=true" },
} as const;

type Flag = keyof typeof SERVER_OPTIONS;
type Switches = { readonly [name: string]: boolean };

/** Each is `name=true,other=false`. They replace the configuration's settings of the same names. */
export type ServerFlags = { readonly [Name in Flag]?: readonly string[] };

export function withFlag(configured: Switches | undefined, flags: ServerFlags, flag: Flag): Switches | undefined {
  const settings = (flags[flag] ?? []).flatMap((value) => value.split(",")).filter((setting) => setting.trim());
  if (settings.length === 0) return configured;
  return { ...configured, ...Object.fromEntries(settings.map((setting) => parseSetting(setting, flag))) };
}

function parseSetting(setting: string, flag: Flag): [name: string, isOn: boolean] {
  // Naming an API is enough to turn it on.
  const [name = "", value = flag === "runtime-config" ? "true" : "", ...more] = setting
    .split("=")
    .map((part) => part.trim());
  const isOn = parseFlag(value);
  if (/^\S+$/.test(name) && isOn !== undefined && more.length === 0) return [name, isOn];
  throw new UsageError(`--${flag}: expected Name=true or Name=false, not ${JSON.stringify(setting)}`);
}
