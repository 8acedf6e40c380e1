export const FORMAT_NAMES = ["text", "json", "junit", "sarif", "github"] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];
