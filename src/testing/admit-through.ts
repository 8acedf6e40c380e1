import { type AdmissionOptions, createAdmission } from "../admission.ts";
import { type JsonObject, overwrite } from "../kube/json.ts";
import { failure, type Status } from "../kube/status.ts";
import type { Phase } from "../pipeline/events.ts";
import type { Subjects } from "../pipeline/hooks/run.ts";
import type { Plugin, ValidateContext } from "../pipeline/plugin.ts";
import type { AdmitResult } from "../pipeline/result.ts";
import type { AdmitRequest } from "../pipeline/write/admit-request.ts";
import { postReview, responseIn, toReview, type Webhook, withPatch } from "../plugins/webhooks/call.ts";
import { TEST_USER } from "./review.ts";
import { withDefinitionFor } from "./stand-in.ts";
import { forSubResource } from "./sub-resources.ts";

export interface AdmitThroughOptions extends Omit<AdmissionOptions, "plugins"> {
  /** `/mutate` and `/validate` unless given. `false` leaves that call out. */
  readonly paths?: { readonly mutate?: string | false; readonly validate?: string | false };
  readonly headers?: Readonly<Record<string, string>>;
}

/**
 * Plays the API server for any webhook, Postern's or not: decodes and defaults the object, has it mutated, applies the
 * patch, checks the kind's rules, and has it validated. The options describe that API server.
 */
export async function admitThrough(
  webhook: Webhook,
  request: AdmitRequest,
  { paths, headers, ...options }: AdmitThroughOptions = {},
): Promise<AdmitResult> {
  let refusal: Partial<Status> | undefined;

  const pluginFor = (phase: Phase): Plugin[] => {
    const path = paths?.[phase] ?? `/${phase}`;
    if (path === false) return [];
    const call = async (context: ValidateContext): Promise<void> => {
      const review = toReview(context as Subjects);
      const body = await postReview(webhook, review, { path, headers, signal: context.signal });
      const response = responseIn(body, review, phase, path);
      for (const warning of response.warnings ?? []) context.warn(warning);
      for (const [key, value] of Object.entries(response.auditAnnotations ?? {})) {
        context.audit(`webhook/${key}`, value);
      }
      if (!response.allowed) {
        refusal = response.status ?? {};
        context.deny("denied");
      } else if (response.patch) overwrite(context.object, withPatch(context.object as JsonObject, response.patch));
    };
    return [
      {
        name: path,
        match: { operations: ["CREATE", "UPDATE", "DELETE", "CONNECT"], subResources: ["*"] },
        [phase]: call,
      },
    ];
  };

  const admission = await createAdmission({
    ...options,
    resources: withDefinitionFor(request, options.resources),
    plugins: [...pluginFor("mutate"), ...pluginFor("validate")],
  });
  const result = await admission.admit(forSubResource({ userInfo: TEST_USER, ...request }));
  if (result.allowed || !refusal) return result;

  const { code = 400, message = "the webhook gave no reason", details } = refusal;
  const status = {
    ...failure(Math.max(code, 400), message, details),
    ...(refusal.reason && { reason: refusal.reason }),
  };
  return { ...result, status, faults: details?.causes?.length ? details.causes : [{ message }] };
}
