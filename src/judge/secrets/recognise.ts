import type { KubeObject } from "../../kube/objects.ts";

// Hexadecimal stays hexadecimal, so that most of what could be parsed still can.
const RINGS = ["abcdef", "ghijklmnopqrstuvwxyz", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ", "0123456789"];
const SUCCESSORS = new Map(
  RINGS.flatMap((ring) => [...ring].map((char, at) => [char, ring.charAt((at + 1) % ring.length)] as const)),
);

/** Also takes a Secret with a slip in its kind. */
export function isSecret({ kind, stringData }: KubeObject): boolean {
  return /^secrets?$/i.test(kind) || stringData !== undefined;
}

/** For text that could not be read, or that holds more than one object. */
export function mayHoldSecret(text: string): boolean {
  return /\bkind["']?\s*:\s*["']?secret|stringData|secretGenerator|^["']?data\b/im.test(text);
}

/** Text of the same form, in which every letter and digit is another. */
export function scrambled(text: string): string {
  return text.replace(/[\p{L}\p{N}]/gu, (char) => SUCCESSORS.get(char) ?? "x");
}
