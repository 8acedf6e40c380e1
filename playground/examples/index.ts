import { crdRule } from "./crd-rule.ts";
import type { Example } from "./example.ts";
import { kyverno } from "./kyverno.ts";
import { mutation } from "./mutation.ts";
import { podSecurity } from "./pod-security.ts";
import { policy } from "./policy.ts";
import { update } from "./update.ts";
import { upgrade } from "./upgrade.ts";

export type { Example };

export const EXAMPLES: readonly Example[] = [policy, mutation, crdRule, podSecurity, kyverno, update, upgrade];
