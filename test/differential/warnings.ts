/** Warnings that the server does not start with a path. Each row gives both sides' words one name. */
const UNPLACED: [RegExp, string][] = [
  [/^unknown field (".*").*/, "unknown field $1"],
  [/.*ValidatingAdmissionPolicy '(.*?)'.*/, "policy $1"],
  [/^annotation "?([^" ]+).*/, "metadata.annotations[$1]"],
  [/^volume ".*|^\S*volumes\[\d+\]\.(configMap|secret|downwardAPI|projected)\b.*/, "the files of a volume"],
  [/^(tls|x509|asn1): .*|^data\[tls\..*/, "the key pair"],
  [/^[^\s:]+ \w+ is deprecated.*/, "apiVersion"],
  [/^cannot use TZ.* in (\S+),.*/, "$1"],
  [/^child pods are preserved.*/, "propagationPolicy"],
  [/^unrecognized format.*|^\S+\.format: .*/, "a format"],
  [/^\.?(metadata\.ownerReferences).*/, "$1"],
];

/** A dry run lets such a node port through, but a real write would not. */
const OUR_OWN = /is outside 30000-32767/;

/** The fields that some warnings are about. Their words are not compared. */
export function warnedFields(warnings: readonly string[]): string[] {
  const fields = warnings
    .filter((warning) => !OUR_OWN.test(warning))
    .map((warning) => {
      const [pattern, field] = UNPLACED.find(([pattern]) => pattern.test(warning)) ?? [/^(\S+?):? .*/s, "$1"];
      return warning.replace(pattern, field);
    });
  return [...new Set(fields)].sort();
}
