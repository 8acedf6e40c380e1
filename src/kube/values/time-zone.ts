const NAME = /^[A-Z][-\w.+]{0,13}(?:\/[A-Z][-\w.+]{0,13}){0,2}$/;
/** Intl also knows abbreviations such as PST and IST, which the tz database lacks. These are all that it has. */
const ABBREVIATIONS = ["CET", "EET", "EST", "GMT", "HST", "MET", "MST", "PRC", "ROC", "ROK", "UCT", "UTC", "WET"];
/** The words in aliases that are not one capital and then small letters. */
const ODD_WORDS = (
  "ACT BajaNorte BajaSur CDT CHAT ComodRivadavia CST DeNoronha EasterIsland EDT EST GB GMT IN LHI MDT MST NSW NZ " +
  "PDT PST SU UCT US UTC"
).split(" ");
const CACHE_SIZE = 1000;

const verdicts = new Map<string, boolean>();

export function timeZoneFault(name: string): string | undefined {
  if (NAME.test(name) && isZone(name)) return undefined;
  return 'expected a zone of the tz database in its exact spelling, such as "Europe/Paris" or "Etc/UTC"';
}

function isZone(name: string): boolean {
  if (name.length === 3) return ABBREVIATIONS.includes(name);
  if (verdicts.size === CACHE_SIZE) verdicts.clear();
  if (!verdicts.has(name)) verdicts.set(name, !name.startsWith("SystemV/") && isKnownToIntl(name));
  return verdicts.get(name) === true;
}

function isKnownToIntl(name: string): boolean {
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions();
    // Intl ignores case, but the server looks for a file. An alias resolves to another name, which cannot tell.
    return timeZone.toLowerCase() === name.toLowerCase()
      ? timeZone === name
      : name.split(/[^A-Za-z]+/).every(hasUsualCase);
  } catch {
    return false;
  }
}

function hasUsualCase(word: string): boolean {
  const odd = ODD_WORDS.find((each) => each.toLowerCase() === word.toLowerCase());
  return odd ? odd === word : /^(?:[A-Z][a-z]*)?$/.test(word);
}
