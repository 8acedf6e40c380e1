const NAME = /^[A-Z][-\w.+]{0,13}(?:\/[A-Z][-\w.+]{0,13}){0,2}$/;
/** Intl also knows abbreviations such as PST and IST, which the tz database lacks. These are all that it has. */
const ABBREVIATIONS = ["CET", "EET", "EST", "GMT", "HST", "MET", "MST", "PRC", "ROC", "ROK", "UCT", "UTC", "WET"];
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
    // Intl ignores case, but the server looks for a file. An alias may resolve to another name altogether.
    return timeZone === name || timeZone.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}
