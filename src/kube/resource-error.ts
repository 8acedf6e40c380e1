import { isObject } from "./json.ts";

/** Something to tell the user about what was loaded. `resource` is the very object that they passed. */
export interface Notice {
  readonly message: string;
  readonly resource?: object;
  readonly field?: string;
}

/** One of the loaded resources cannot be used. The command line finds its file and line from `resource`. */
export class ResourceError extends Error implements Notice {
  override readonly name = "ResourceError";
  readonly resource: object;
  readonly field: string;
  /** The message without the resource and the field. */
  readonly problem: string;

  constructor(resource: object, field: string, problem: string) {
    super(noticeAbout(resource, field, problem).message);
    this.resource = resource;
    this.field = field;
    this.problem = problem;
    // Printing the error must not print the resource, which may be a Secret.
    Object.defineProperty(this, "resource", { enumerable: false });
  }
}

/** It may be sound where it comes from, but it uses something that Postern does not run. */
export class UnsupportedError extends ResourceError {}

export function noticeAbout(resource: object, field: string, problem: string): Notice {
  const { kind = "resource", metadata } = resource as { kind?: unknown; metadata?: unknown };
  const name = isObject(metadata) && metadata.name ? ` ${JSON.stringify(String(metadata.name))}` : "";
  return { message: [`${kind}${name}`, field, problem].filter(Boolean).join(": "), resource, field };
}
