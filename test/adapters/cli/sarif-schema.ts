// The part of SARIF 2.1.0 that Postern writes. Unlike the standard's own schema it allows nothing else.
const text = { type: "string", minLength: 1 };
const position = { type: "integer", minimum: 1 };
const listOf = (items) => ({ type: "array", items });
const fields = (required, optional = {}) => ({
  type: "object",
  required: Object.keys(required),
  properties: { ...required, ...optional },
  additionalProperties: false,
});

// A lone brace would open or close a placeholder.
const message = fields({ text: { ...text, pattern: "^([^{}]|\\{\\{|\\}\\})*$" } });
const uri = { type: "string", pattern: "^(file://)?([\\w.~!$&'()*+,;=@/-]|%[0-9A-F]{2})+$" };
const region = fields({ startLine: position, startColumn: position, endColumn: position });
const location = fields(
  {},
  {
    physicalLocation: fields({ artifactLocation: fields({ uri }) }, { region }),
    logicalLocations: listOf(fields({ fullyQualifiedName: text, kind: text })),
  },
);
const level = { enum: ["error", "warning", "note"] };
const rules = { ...listOf(fields({ id: text, shortDescription: message })), uniqueItems: true };

export const SARIF_SCHEMA = fields({
  version: { const: "2.1.0" },
  runs: listOf(
    fields({
      tool: fields({ driver: fields({ name: text, version: text, rules }) }),
      columnKind: { enum: ["utf16CodeUnits", "unicodeCodePoints"] },
      invocations: listOf(fields({ executionSuccessful: { type: "boolean" } })),
      results: listOf(fields({ ruleId: text, level, message, locations: listOf(location) })),
    }),
  ),
});
