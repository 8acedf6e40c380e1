import { isObject } from "../kube/json.ts";
import { failure, type Status } from "../kube/status.ts";

/** An API server's refusal of a call. Other failures, such as a broken connection, are plain errors. */
export class ApiError extends Error {
  readonly status: Status;

  constructor(call: string, status: Status) {
    super(`${call}: the API server answered ${status.code}: ${status.message}`);
    this.status = status;
  }
}

export function hasCode(error: unknown, code: number): error is ApiError {
  return error instanceof ApiError && error.status.code === code;
}

/** Turns a 404 into `undefined`. */
export function unlessMissing<T>(answer: Promise<T>): Promise<T | undefined> {
  return answer.catch((error: unknown) => (hasCode(error, 404) ? undefined : Promise.reject(error)));
}

/** Throttling, and proxies on the way, answer with plain text instead of a Status. */
export async function statusOf(response: Response): Promise<Status> {
  const text = await response.text();
  const status = {
    ...failure(response.status, text.trim().slice(0, 200)),
    ...parseStatus(text),
    code: response.status,
  };
  const retryAfter = response.headers.get("retry-after") ?? "";
  if (/^\d+$/.test(retryAfter)) status.details = { ...status.details, retryAfterSeconds: Number(retryAfter) };
  return status;
}

function parseStatus(text: string): Partial<Status> | undefined {
  try {
    const body: unknown = JSON.parse(text);
    return isObject(body) && body.kind === "Status" ? body : undefined;
  } catch {
    return undefined;
  }
}
