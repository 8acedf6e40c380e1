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

/** With all that Go reads as a boolean. */
const SETTING = /^\s*([^=\s]+)\s*=\s*(?:(true|True|TRUE|t|T|1)|false|False|FALSE|f|F|0)\s*$/;

export function withFlag(configured: Switches | undefined, flags: ServerFlags, flag: Flag): Switches | undefined {
  const settings = (flags[flag] ?? []).flatMap((value) => value.split(",")).filter((setting) => setting.trim());
  if (settings.length === 0) return configured;
  return { ...configured, ...Object.fromEntries(settings.map((setting) => parseSetting(setting, flag))) };
}

function parseSetting(setting: string, flag: Flag): [name: string, isOn: boolean] {
  // Naming an API is enough to turn it on.
  const isBare = flag === "runtime-config" && !setting.includes("=");
  const [, name, on] = SETTING.exec(isBare ? `${setting}=true` : setting) ?? [];
  if (!name) throw new UsageError(`--${flag}: expected Name=true or Name=false, not ${JSON.stringify(setting)}`);
  return [name, on !== undefined];
}
