/** As the server writes a key that is too long into a path. */
export function shortened(key: string, max: number): string {
  const kept = max - "...".length;
  return key.length > max ? `${key.slice(0, Math.ceil(kept / 2))}...${key.slice(-Math.floor(kept / 2))}` : key;
}
