import type { PathStep } from "../../kube/field-errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { DocumentText, Position } from "../../yaml/documents.ts";
import type { Span } from "../../yaml/locate.ts";

/** A text that may hold manifests. It is read several times, so that none need stay in memory. */
export interface Input {
  /** The path as the user would write it. */
  readonly name: string;
  /** It was found by searching a folder, so it need not hold manifests. */
  readonly isInFolder: boolean;
  /** It was named, but perhaps by a tool that names every file. It too need not hold manifests, if it can be read. */
  readonly mayBeOther?: boolean;
  /** Its text from the start, in pieces. Throws if it cannot be read. */
  read(): Iterable<string>;
  /** Its documents, if another thread has parsed them already. */
  parsed?(): readonly ParsedDocument[] | undefined;
}

export interface ParsedDocument extends DocumentText {
  readonly json: string;
}

/** Where an object was read. `path` leads to it within the document: it is empty unless that is a List. */
export interface Source {
  readonly file: string;
  readonly document: DocumentText | ParsedDocument;
  readonly path: readonly PathStep[];
}

export interface Manifest extends Source {
  readonly type: "manifest";
  /** As written: only `apiVersion` and `kind` are checked, and `metadata` may be anything. */
  readonly object: KubeObject;
  /** Keys that its document repeats. As in kubectl, the last value counts. */
  readonly duplicates: readonly { readonly key: string; readonly position: Position }[];
  /** Present if a tool made `document`. `file` then names the source. */
  readonly origin?: Origin;
}

/** Where something is written. */
export interface Place {
  readonly file: string;
  readonly span?: Span;
  /** The line that `span` is on, unless it could hold a Secret's data. */
  readonly excerpt?: string;
}

/** Leads from an object that a tool made back to the files that people wrote. */
export interface Origin {
  /** `steps` is a path that the object has. */
  locate(steps: readonly PathStep[]): Place;
  /** The text that the object came from, if the tool drops comments and its file has this one. */
  commentedText?(comment: RegExp): string | undefined;
}

/** A document that kubectl would refuse to send. */
export interface Malformed {
  readonly type: "malformed";
  readonly file: string;
  readonly document: DocumentText | undefined;
  readonly position: Position;
  readonly problem: string;
}

export type Entry =
  | Manifest
  | Malformed
  | { readonly type: "unreadable"; readonly file: string; readonly problem: string }
  | { readonly type: "skipped"; readonly file: string };
