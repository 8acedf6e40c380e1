import * as v from "valibot";
import { KIND_NAME } from "../kube/objects.ts";
import type { Labels, Selector } from "../kube/selector.ts";
import * as is from "./shapes.ts";
import { fields, key, listOf, required, text } from "./shapes.ts";

export function kindName(): v.GenericSchema<string> {
  const fault = ({ input }: { input: unknown }): string =>
    `${JSON.stringify(input)} is no kind: write apiVersion/Kind, such as v1/Pod, apps/v1/Deployment or example.com/*/Widget`;
  return v.pipe(v.string(fault), v.regex(KIND_NAME, fault));
}

export function hostGlob(): v.GenericSchema<string> {
  const fault = is.expected("a host in lower case, with no scheme or path, such as ghcr.io or *.example.com:8443");
  return v.pipe(v.string(fault), v.regex(/^[a-z0-9*.:[\]-]+$/, fault));
}

export function labels(): v.GenericSchema<unknown, Labels> {
  return is.mapOf(v.string(is.expected("text")));
}

export function labelSelector(): v.GenericSchema<unknown, Selector> {
  const requirement = fields({
    key: required(text(), "The label."),
    operator: required(is.oneOf(["In", "NotIn", "Exists", "DoesNotExist"]), "How it is tested."),
    values: key(listOf(v.string(is.expected("text"))), "For In and NotIn."),
  });
  const hasRightValues = ({ operator, values = [] }: v.InferOutput<typeof requirement>): boolean =>
    operator.endsWith("In") === values.length > 0;
  return fields({
    matchLabels: key(labels(), "Labels that must all be there."),
    matchExpressions: key(
      listOf(is.where(requirement, hasRightValues, "In and NotIn need values, and the other operators take none")),
      "Requirements that must all hold.",
    ),
  });
}
