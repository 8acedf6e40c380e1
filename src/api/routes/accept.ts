import { refusal } from "../errors.ts";

/** How an answer is written. */
export interface Format {
  readonly isYaml: boolean;
  /** Another form of the object, such as `Table`, or "" for the object itself. */
  readonly as: string;
  /** The `apiVersion` of that form. */
  readonly apiVersion: string;
}

const JSON_TYPES = ["application/json", "application/*", "*/*"];
const PLAIN: Format = { isYaml: false, as: "", apiVersion: "" };

/** The first choice in an Accept header that can be served. `forms` are those on offer, each as `apiVersion/Kind`. */
export function negotiate(header: string | null, forms: readonly string[]): Format {
  if (!header) return PLAIN;
  const choices = header.split(",").map(parseChoice);
  for (const { type, parameters } of choices.sort((a, b) => b.quality - a.quality)) {
    const isYaml = type === "application/yaml";
    if (!isYaml && !JSON_TYPES.includes(type)) continue;
    const as = parameters.get("as");
    const apiVersion = `${parameters.get("g")}/${parameters.get("v")}`;
    if (as === undefined) return { ...PLAIN, isYaml };
    if (forms.includes(`${apiVersion}/${as}`)) return { isYaml, as, apiVersion };
  }
  throw refusal(
    406,
    "the Accept header allows neither application/json nor application/yaml",
    undefined,
    "NotAcceptable",
  );
}

function parseChoice(text: string): { type: string; parameters: Map<string, string>; quality: number } {
  const [type = "", ...rest] = text.split(";").map((part) => part.trim());
  const parameters = new Map(rest.map((part) => part.split("=", 2) as [string, string]));
  return { type, parameters, quality: Number(parameters.get("q") ?? 1) };
}
