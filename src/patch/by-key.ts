const MOST_KEYS = 2000;
const LONGEST_KEY = 64;

/** Keeps what `spell` makes of an object's key. A few hundred keys make up nearly all of every object. */
export function keptByKey(spell: (key: string) => string): (key: string) => string {
  const kept = new Map<string, string>();
  return (key) => {
    const known = kept.get(key);
    if (known) return known;
    const text = spell(key);
    if (kept.size >= MOST_KEYS) kept.clear();
    if (key.length <= LONGEST_KEY) kept.set(key, text);
    return text;
  };
}
