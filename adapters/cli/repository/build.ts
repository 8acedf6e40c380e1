import type { Input, Manifest } from "../../../src/judge/manifests/manifest.ts";
import { readManifests } from "../../../src/judge/manifests/read.ts";
import type { Part, Unbuilt } from "../../../src/judge/repository/unit.ts";
import { mayHoldSecret } from "../../../src/judge/secrets/recognise.ts";
import { fileInput } from "../manifests/files.ts";

/** Something that gives a unit its manifests. Paths are absolute. */
export interface Build {
  /** The file or folder that stands for it in a report. */
  readonly file: string;
  /** Every file that goes into it. None of them is judged alone. */
  readonly uses: ReadonlySet<string>;
  /** `edit` changes the text of each document before it is read. */
  run(edit?: (text: string) => string): Promise<Part[]>;
}

export function unbuilt(file: string, verdict: Unbuilt["verdict"], problem: string): Part[] {
  return [{ entries: () => [{ type: "unbuilt", file, verdict, problem }] }];
}

/**
 * What a tool printed. `trace` leads each object back to its source, or leaves it out. The text is in no file, so a
 * fault in it goes to the file that `sourceOf` names.
 */
export function builtPart(
  output: Input,
  trace: (manifest: Manifest) => Manifest | undefined,
  sourceOf: (text: string) => string,
): Part {
  return {
    *entries(wanted) {
      for (const entry of readManifests(output, wanted)) {
        if (entry.type === "malformed") {
          const problem = `builds what kubectl would refuse: ${entry.problem}`;
          yield { type: "unbuilt", file: sourceOf(entry.document?.text ?? ""), verdict: "denied", problem };
          continue;
        }
        const traced = entry.type === "manifest" ? trace(entry) : entry;
        if (traced) yield traced;
      }
    },
  };
}

/** A tool's error may quote a whole object or patch. Where that could be a Secret, it ends before the quotation. */
export function discreetly(message: string, uses: Iterable<string>): string {
  const start = message.search(/[[{`\n]|(?:value|key|type|got):? ["']/);
  if (start === -1 || ![...uses].some((file) => mayHoldSecret(textAt(file)))) return message;
  return `${message.slice(0, start)}… (the rest could show a Secret)`;
}

/** Empty if it cannot be read: the tool that needs it will say so. */
export function textAt(path: string): string {
  try {
    return [...fileInput(path, path, true).read()].join("");
  } catch {
    return "";
  }
}
