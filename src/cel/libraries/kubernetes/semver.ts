import { orderNumbers } from "../../values/compare.ts";
import { scanning, toil } from "../../values/meter.ts";
import { narrow } from "../../values/numbers.ts";
import { Opaque } from "../../values/opaque.ts";
import { compareText } from "../../values/text.ts";
import type { Value } from "../../values/value.ts";
import { forEach, type Library } from "../library.ts";
import { unreadable } from "../standard/conversions.ts";

type Identifier = bigint | string;

/** Build metadata counts for nothing, and is not kept. */
interface Version {
  readonly release: readonly bigint[];
  readonly preRelease: readonly Identifier[];
}

type SemverValue = Opaque<Version>;

const SYNTAX = /^(\d+\.\d+\.\d+)(?:-([-.a-z\d]+))?(?:\+([-.a-z\d]+))?$/i;

export function semverLibrary(): Library {
  const isSemver = (text: string, isLoose: boolean): boolean => parse(text, isLoose) !== undefined;
  const order = (a: SemverValue, b: SemverValue): number => compare(a.content, b.content);
  return {
    "semver(string): Semver": { run: (text: string) => semver(text, false), cost: scanning },
    "semver(string, bool): Semver": { run: semver, cost: scanning },
    "isSemver(string): bool": { run: (text: string) => isSemver(text, false), cost: scanning },
    "isSemver(string, bool): bool": { run: isSemver, cost: scanning },
    "(Semver).compareTo(Semver): int": order,
    "(Semver).isGreaterThan(Semver): bool": (a: SemverValue, b: SemverValue) => order(a, b) > 0,
    "(Semver).isLessThan(Semver): bool": (a: SemverValue, b: SemverValue) => order(a, b) < 0,
    ...forEach([...["major", "minor", "patch"].entries()], ([index, name]) => ({
      [`(Semver).${name}(): int`]: ({ content }: SemverValue) =>
        narrow(BigInt.asIntN(64, content.release[index] ?? 0n)),
    })),
  };
}

function semver(text: string, isLoose: boolean): Value {
  const version = parse(text, isLoose);
  return version
    ? new Opaque("Semver", version, (a, b) => compare(a, b) === 0)
    : unreadable(text, "a version such as 1.2.3");
}

function parse(text: string, isLoose: boolean): Version | undefined {
  toil(4 * text.length);
  const [, core, pre, build] = SYNTAX.exec(isLoose ? normalise(text) : text) ?? [];
  if (!core || build?.split(".").includes("")) return undefined;
  const identifiers = [...core.split("."), ...(pre?.split(".") ?? [])].map(readIdentifier);
  if (!identifiers.every((identifier) => identifier !== undefined)) return undefined;
  return { release: identifiers.slice(0, 3) as bigint[], preRelease: identifiers.slice(3) };
}

function readIdentifier(text: string): Identifier | undefined {
  if (/\D/.test(text)) return text;
  return /^(?:0|[1-9]\d{0,19})$/.test(text) && BigInt(text) < 2n ** 64n ? BigInt(text) : undefined;
}

/** Drops a leading `v` and leading zeros, and supplies a missing minor or patch. */
function normalise(text: string): string {
  const [major = "", minor = "0", ...rest] = text.replace(/^v/, "").split(".");
  const patch = rest.length > 0 ? rest.join(".") : "0";
  const tidy = (part: string): string => (part.length > 1 ? part.replace(/^0+/, "").replace(/^(?!\d)/, "0") : part);
  return [major, minor, patch].map(tidy).join(".");
}

function compare(a: Version, b: Version): number {
  const byRelease = compareIdentifiers(a.release, b.release);
  // A pre-release comes before its release.
  const byPresence = Number(a.preRelease.length === 0) - Number(b.preRelease.length === 0);
  return byRelease || byPresence || compareIdentifiers(a.preRelease, b.preRelease);
}

function compareIdentifiers(a: readonly Identifier[], b: readonly Identifier[]): number {
  toil(a.length);
  for (const [index, x] of a.entries()) {
    const y = b[index];
    if (y === undefined) return 1;
    if (typeof x !== typeof y) return typeof x === "bigint" ? -1 : 1;
    if (x !== y) return typeof x === "bigint" ? orderNumbers(x, y as bigint) : compareText(x, y as string);
  }
  return a.length < b.length ? -1 : 0;
}
