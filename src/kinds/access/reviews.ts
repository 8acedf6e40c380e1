// Questions to the server, which it answers without storing anything.

import type { TokenRequest, TokenReview } from "../../../schemas/types/authentication-v1.ts";
import type {
  SelfSubjectRulesReview,
  SubjectAccessReview,
  SubjectAccessReviewSpec,
} from "../../../schemas/types/authorization-v1.ts";
import type { LabelSelectorRequirement } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { qualifiedNameFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { failure } from "../../kube/status.ts";
import { checkRequirementValues, checkValueCount } from "../checks/labels.ts";
import { checkName, checkRange } from "../checks/values.ts";
import { defineUnstored } from "../define-kind.ts";
import type { Write } from "../strategy.ts";

type AccessReview = ObjectHeader & SubjectAccessReview;
type Selector = { rawSelector?: string; requirements?: LabelSelectorRequirement[] };

const SHORTEST_TOKEN_SECONDS = 600;
const LONGEST_TOKEN_SECONDS = 2 ** 32;

export const selfSubjectAccessReview = defineUnstored<AccessReview>({ check: checkQuestion });

export const subjectAccessReview = defineUnstored<AccessReview>({
  check(review, errors, write) {
    checkQuestion(review, errors, write);
    checkSubject(review.spec, errors);
  },
});

export const localSubjectAccessReview = defineUnstored<AccessReview>({
  check(review, errors, write) {
    checkQuestion(review, errors, write);
    checkSubject(review.spec, errors);
    const { resourceAttributes: resource, nonResourceAttributes } = review.spec;
    if (nonResourceAttributes) errors.invalid("spec.nonResourceAttributes", undefined, "a URL has no namespace");
    if (resource && resource.namespace !== review.metadata.namespace) {
      errors.invalid("spec.resourceAttributes.namespace", resource.namespace, "expected the review's own namespace");
    }
  },
});

export const selfSubjectRulesReview = defineUnstored<ObjectHeader & SelfSubjectRulesReview>({
  refusal: ({ spec }) => (spec.namespace ? undefined : failure(400, "spec.namespace: name the namespace to review")),
});

export const selfSubjectReview = defineUnstored({});

export const tokenReview = defineUnstored<ObjectHeader & TokenReview>({
  refusal: ({ spec }) => (spec.token ? undefined : failure(400, "spec.token: give the token to review")),
});

export const tokenRequest = defineUnstored<ObjectHeader & TokenRequest>({
  defaults({ spec }) {
    spec.expirationSeconds ??= 3600;
  },

  check({ metadata: { name }, spec }, errors, { request }) {
    if (name && name !== request.name) errors.invalid("metadata.name", name, "expected the ServiceAccount's name");
    else {
      checkRange(
        "spec.expirationSeconds",
        spec.expirationSeconds,
        SHORTEST_TOKEN_SECONDS,
        LONGEST_TOKEN_SECONDS,
        errors,
      );
    }
  },
});

function checkQuestion({ metadata, spec }: AccessReview, errors: FieldErrors, { server }: Write<AccessReview>): void {
  const { resourceAttributes: resource, nonResourceAttributes: url } = spec;
  const remedy = "set exactly one of resourceAttributes and nonResourceAttributes";
  if (resource && url) errors.invalid("spec.nonResourceAttributes", undefined, remedy);
  if (!resource && !url) errors.invalid("spec.resourceAttributes", undefined, remedy);
  errors.at("spec.resourceAttributes", resource, ({ fieldSelector, labelSelector }) => {
    if (!server.gates.AuthorizeWithSelectors) return;
    checkSelector("fieldSelector", fieldSelector, checkFieldRequirement, errors);
    checkSelector("labelSelector", labelSelector, checkLabelRequirement, errors);
  });

  const { namespace, managedFields, creationTimestamp, ...others } = metadata;
  if (Object.keys(others).length > 0) errors.invalid("metadata", undefined, "a review is not stored, so leave it out");
}

function checkSubject({ user, groups }: SubjectAccessReviewSpec, errors: FieldErrors): void {
  if (!user && !groups) errors.invalid("spec.user", "", "set user, groups or both");
}

function checkSelector(
  field: string,
  selector: Selector | undefined,
  check: (requirement: LabelSelectorRequirement, errors: FieldErrors) => void,
  errors: FieldErrors,
): void {
  errors.at(field, selector, ({ rawSelector, requirements }) => {
    const remedy = "set exactly one of rawSelector and requirements";
    if (rawSelector && requirements) errors.invalid("rawSelector", rawSelector, remedy);
    if (!rawSelector && !requirements) errors.required("requirements", remedy);
    errors.each("requirements", requirements, check);
  });
}

// Neither refuses an unknown operator, as the question may come from a newer server.
function checkFieldRequirement(requirement: LabelSelectorRequirement, errors: FieldErrors): void {
  if (!requirement.key) errors.required("key");
  checkValueCount(requirement, errors);
}

function checkLabelRequirement(requirement: LabelSelectorRequirement, errors: FieldErrors): void {
  checkName("key", requirement.key, qualifiedNameFault, errors);
  checkValueCount(requirement, errors);
  checkRequirementValues(requirement, errors);
}
