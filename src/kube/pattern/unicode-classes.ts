import { RE2JS } from "re2js";

/** re2js has these and Go does not: binary properties, and scripts that came after Unicode 15. */
export const CLASSES_THAT_GO_LACKS: readonly string[] = `
  ASCII_Hex_Digit Alphabetic Dash Emoji Emoji_Component Emoji_Modifier Emoji_Modifier_Base Emoji_Presentation
  Extended_Pictographic Hex_Digit Lowercase Math Quotation_Mark Terminal_Punctuation Uppercase White_Space Unknown
  Beria_Erfe Garay Gurung_Khema Kirat_Rai Ol_Onal Sidetic Sunuwar Tai_Yo Todhri Tolong_Siki Tulu_Tigalari`
  .trim()
  .split(/\s+/);

/** Each general category, and then Unicode's other names for it. */
const CATEGORIES = `
  L letter, Lc casedletter, Lu uppercaseletter, Ll lowercaseletter, Lt titlecaseletter, Lm modifierletter,
  Lo otherletter, M mark combiningmark, Mn nonspacingmark, Mc spacingmark, Me enclosingmark,
  N number, Nd decimalnumber digit, Nl letternumber, No othernumber,
  P punctuation punct, Pc connectorpunctuation, Pd dashpunctuation, Ps openpunctuation, Pe closepunctuation,
  Pi initialpunctuation, Pf finalpunctuation, Po otherpunctuation,
  S symbol, Sm mathsymbol, Sc currencysymbol, Sk modifiersymbol, So othersymbol,
  Z separator, Zs spaceseparator, Zl lineseparator, Zp paragraphseparator,
  C other, Cc control cntrl, Cf format, Cs surrogate, Co privateuse, Cn unassigned`;

let categoryOf: Map<string, string> | undefined;
const known = new Set<string>();

/** re2js's name for the class in `\p{...}`. Go heeds neither case nor separators there, and takes long names too. */
export function className(written: string): string | undefined {
  categoryOf ??= new Map(CATEGORIES.split(",").flatMap(aliasesIn));
  const plain = written.replace(/[_ -]/g, "").toLowerCase();
  const names = [categoryOf.get(plain) ?? plain.charAt(0).toUpperCase() + plain.slice(1), written];
  return names.find((name) => known.has(name)) ?? names.find(isClass);
}

function aliasesIn(row: string): [alias: string, category: string][] {
  const [category, ...aliases] = row.trim().split(" ");
  return aliases.map((alias) => [alias, category as string]);
}

function isClass(name: string): boolean {
  if (CLASSES_THAT_GO_LACKS.includes(name)) return false;
  try {
    RE2JS.compile(`\\p{${name}}`);
    known.add(name);
    return true;
  } catch {
    return false;
  }
}
