import * as v from "valibot";
import { fields } from "../../options/shapes.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";
import { checkOptions } from "../options.ts";
import { POD_KINDS, podIn, reviewPod } from "./review.ts";
import { LEVELS, type Level, minorOf, VERSION } from "./standards.ts";

export interface PodSecurityOptions {
  /** Pods that fail this level are refused, and controllers whose template fails it get a warning. */
  readonly level: Level;
  /** The version of the standard, such as `v1.34`. The default, `latest`, is the admission's Kubernetes version. */
  readonly version?: string;
  /** Pods of these RuntimeClasses, such as a sandbox, are not checked. */
  readonly exemptRuntimeClasses?: readonly string[];
}

function podSecurityOptions(): v.GenericSchema<unknown, PodSecurityOptions> {
  return fields({
    level: v.picklist(LEVELS, `expected one of ${LEVELS.join(", ")}`),
    version: v.optional(v.pipe(v.string(), v.regex(VERSION, 'expected "latest" or a version such as "v1.34"'))),
    exemptRuntimeClasses: v.optional(v.array(v.string())),
  });
}

/** Holds every Pod to one Pod Security level, whatever the labels of its namespace say. */
export function podSecurity(options: PodSecurityOptions): Plugin {
  const name = "pod-security";
  const { level, version = "latest", exemptRuntimeClasses = [] } = checkOptions(name, podSecurityOptions(), options);

  return definePlugin({
    name,
    match: { kinds: POD_KINDS },
    validate(context) {
      const runtimeClass = podIn(context.object)?.spec?.runtimeClassName;
      if (runtimeClass && exemptRuntimeClasses.includes(runtimeClass)) return;
      const standard = { level, version, minor: minorOf(version === "latest" ? context.kubernetesVersion : version) };
      reviewPod(context, { enforce: standard, warn: standard, audit: standard });
    },
  });
}
