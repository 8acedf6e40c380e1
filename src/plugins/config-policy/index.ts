import * as v from "valibot";
import { printPath } from "../../kube/field-errors.ts";
import { kindNameOf } from "../../kube/objects.ts";
import { kindName } from "../../options/kube-shapes.ts";
import { fields, nonEmptyList } from "../../options/shapes.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";
import { expandPath, fieldPath, parsePath, valueAt } from "../field-path.ts";
import { checkOptions, entryFor } from "../options.ts";
import { API_VERSION, checkConfigurationPolicy, checkPolicy } from "./configuration-policy.ts";
import { DefinitionChecker } from "./definition.ts";

export interface ConfigPolicyOptions {
  /** Other kinds that embed Kubernetes objects, which get the same check. */
  readonly embedded?: readonly {
    /** As `apiVersion/Kind`; the version may be `*`. */
    readonly kind: string;
    /** Where the objects are, such as `spec.manifests[*]`. */
    readonly paths: readonly string[];
    /** Whether a Go template may stand for a value of any type. */
    readonly templates?: boolean;
  }[];
}

const NAME = "config-policy";
const POLICY = `${API_VERSION}/Policy`;
const CONFIGURATION_POLICY = `${API_VERSION}/ConfigurationPolicy`;

function configPolicyOptions(): v.GenericSchema<unknown, ConfigPolicyOptions> {
  const holder = fields({
    kind: kindName(),
    paths: nonEmptyList(fieldPath()),
    templates: v.optional(v.boolean()),
  });
  return fields({ embedded: v.optional(v.array(holder)) });
}

/** Refuses misspelt fields and wrong types in the partial objects that configuration policies embed. */
export function configPolicy(options?: ConfigPolicyOptions): Plugin {
  const { embedded = [] } = checkOptions(NAME, configPolicyOptions(), options);
  const holders = embedded.map((holder) => ({ ...holder, paths: holder.paths.map(parsePath) }));

  return definePlugin({
    name: NAME,
    match: { kinds: [CONFIGURATION_POLICY, POLICY, ...holders.map(({ kind }) => kind)] },
    validate(context) {
      const { object, request } = context;
      if (kindNameOf(object) === CONFIGURATION_POLICY) checkConfigurationPolicy(context, object, "");
      if (kindNameOf(object) === POLICY) checkPolicy(context);

      const holder = entryFor(holders, request.kind);
      if (!holder) return;
      const checker = new DefinitionChecker(context, { hasTemplates: holder.templates ?? false });
      for (const place of holder.paths.flatMap((path) => expandPath(path, object))) {
        const definition = valueAt(object, place);
        if (definition !== undefined && definition !== null) checker.check(printPath(place), definition);
      }
    },
  });
}
