import type { Admission } from "../admission.ts";
import type { Json } from "../kube/json.ts";
import { spellingOf, spellingUnder } from "../kube/json-spelling.ts";
import type { Phase } from "../pipeline/events.ts";
import type { RunOptions } from "../pipeline/hooks/run.ts";
import { type AdmitRequest, malformed } from "../pipeline/write/admit-request.ts";
import { jsonResponse, Refusal } from "./responses.ts";
import { readReview } from "./review-request.ts";
import { answerTo } from "./review-response.ts";

export type Route = Phase | "admit";

const UNITS_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };
const USUAL_TIMEOUT_MS = 10_000;
const LONGEST_TIMEOUT_MS = 30_000;
const LONGEST_MARGIN_MS = 500;

/** From a body, and the text that it was parsed from, to the answer. */
export async function exchange(
  route: Route,
  admission: Admission,
  body: Json,
  text: string,
  options: RunOptions,
): Promise<Response | Refusal> {
  if (route === "admit") {
    const unreadable = malformed(body);
    if (unreadable?.code === 400) return new Refusal(400, unreadable.message);
    const spelling = spellingUnder("object", spellingOf(text, body));
    return jsonResponse(await admission.admit(body as AdmitRequest, { ...options, spelling }));
  }
  const sent = readReview(body);
  if (sent instanceof Refusal) return sent;
  return jsonResponse(answerTo(sent, await admission.review(route, sent, options)));
}

/** The time that `?timeout=7s` leaves for hooks. It ends early, so that an answer naming the slow one still arrives. */
export function timeAllowedMs(timeout: string | undefined): number {
  const [, amount, unit = "s"] = (timeout && /^(\d{1,9}(?:\.\d{1,9})?)(ms|s|m)$/.exec(timeout)) || [];
  const given = Math.min(Number(amount) * (UNITS_MS[unit] as number) || USUAL_TIMEOUT_MS, LONGEST_TIMEOUT_MS);
  return given - Math.min(given / 10, LONGEST_MARGIN_MS);
}
