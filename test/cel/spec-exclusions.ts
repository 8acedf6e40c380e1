const NOT_IN_KUBERNETES = [
  // Extensions that neither Kubernetes nor Kyverno has a use for.
  /^(?:block|proto2)_ext\//,
  // Protobuf messages, enums and wrappers. Kubernetes gives CEL only JSON.
  /^(?:proto2|proto3|enums|dynamic|wrappers)\//,
  // Names looked up in a container. Kubernetes sets none.
  /^namespace\/namespace\//,
];

const PROTOBUF_MESSAGE = /TestAllTypes|objectValue|google\.protobuf\.(?!(?:Timestamp|Duration)\b(?!\{))/;

/** A case that is `checkOnly` has no value: it asks what type is inferred, mostly for functions of its own. */
export function isExcluded(each: { id: string; checkOnly?: boolean }): boolean {
  return (
    Boolean(each.checkOnly) ||
    NOT_IN_KUBERNETES.some((id) => id.test(each.id)) ||
    PROTOBUF_MESSAGE.test(JSON.stringify(each))
  );
}

/** Where an API server departs from the specification. test/e2e/cel checks that Postern gives the server's answer. */
export const KUBERNETES_DIFFERS = [
  // It takes a double as a key, and a key that is repeated.
  /\/map_key_float$|\/map_value_repeat_key/,
  // An optional field of what is not a map is absent, and no error.
  /\/map_null_entry_no_such_key$|\/map_present_key_invalid_field$/,
  // Its format() is an earlier one, which writes %e, infinities, lists and maps differently.
  /^string_ext\/format\/.*(?:scientific notation|infinity support|NaN support for decimal)/,
  /^string_ext\/format\/(?:list support|map support|dyntype support for (?:lists|maps))/,
  // A search from beyond the end of the text finds nothing, and is no error.
  /\/(?:last)?indexof_out_of_range$/,
];
