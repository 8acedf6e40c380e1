import { joinPath, type PathStep } from "../kube/field-errors.ts";
import { isObject, type Json, setKey } from "../kube/json.ts";
import { faultsIn } from "../options/check.ts";
import { type DocumentText, type Position, splitDocuments, YamlError } from "../yaml/documents.ts";
import { createLocator } from "../yaml/locate.ts";
import { parseDocument } from "../yaml/yaml.ts";
import { conflictsIn } from "./conflicts.ts";
import { type Config, configSchema } from "./schema.ts";

export interface ParsedConfig {
  readonly config: Config;
  /** `file:line:column: key.path`, to begin a message with. */
  placeOf(path: readonly PathStep[]): string;
}

const MOST_FAULTS_SHOWN = 20;

/** Reads the text of a postern.yaml. Throws one error with a line for each fault. */
export function parseConfig(text: string, file = "postern.yaml"): ParsedConfig {
  const at = ({ line, column }: Position): string => `${file}:${line}:${column}`;
  try {
    const { document, value } = onlyDocument(text);
    let locate: ReturnType<typeof createLocator> | undefined;
    const placeOf = (path: readonly PathStep[]): string =>
      [at((locate ??= createLocator(document))(path)), joinPath(path)].filter(Boolean).join(": ");

    dropEmptyKeys(value);
    const config = value as unknown as Config;
    const misshapen = faultsIn(configSchema(), value);
    const faults = misshapen.length > 0 ? misshapen : [...conflictsIn(config)];
    if (faults.length === 0) return { config, placeOf };
    const lines = faults.slice(0, MOST_FAULTS_SHOWN).map(({ path, problem }) => `${placeOf(path)}: ${problem}`);
    throw new Error(lines.join("\n"));
  } catch (error) {
    throw error instanceof YamlError ? new Error(`${at(error.position)}: ${error.problem}`) : error;
  }
}

function onlyDocument(text: string): { document: DocumentText; value: Json } {
  const refuseRepeat = (key: string, position: Position): never => {
    throw new YamlError(`${key} is given twice: keep one`, position);
  };
  const [first, second] = [...splitDocuments([text])]
    .map((document) => ({ document, value: parseDocument(document, refuseRepeat) }))
    .filter(({ value }) => value !== null);
  if (!first) throw new YamlError("the file is empty: begin with version: 1", { line: 1, column: 1 });
  if (!second) return first;
  const problem = "expected one document: put policies in files of their own, and list those under resources";
  throw new YamlError(problem, { line: second.document.line, column: 1 });
}

/** `plugins:` with every entry commented out means no plugins. Deeper keys stay: an empty condition must not widen. */
function dropEmptyKeys(section: Json | undefined): void {
  if (!isObject(section)) return;
  for (const key of Object.keys(section)) if (section[key] === null) delete section[key];
  const { clusters } = section;
  if (!isObject(clusters)) return;
  for (const [name, cluster] of Object.entries(clusters)) {
    if (cluster === null) setKey(clusters, name, {});
    else dropEmptyKeys(cluster);
  }
}
