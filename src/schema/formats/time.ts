// Go reads a little more than RFC 3339 allows: an hour of one digit, and a comma before the fraction.
const TIME = /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))$/;
const ALREADY_CANONICAL =
  /^[12]\d{3}-(?!02-(?:29|30)|(?:0[2469]|11)-31)(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ$/;

/** A time as the server writes it: in UTC, to the second or microsecond. Go's zero time is null; a bad one, nothing. */
export function canonicalTime(text: string, hasMicroseconds: boolean): string | null | undefined {
  if (!hasMicroseconds && ALREADY_CANONICAL.test(text)) return text;
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match.slice(1, 7).map(Number);
  const [fraction = "", sign, zoneHours = 0, zoneMinutes = 0] = match.slice(7);
  if (hasMicroseconds && fraction.length !== 6) return undefined;
  if (!isDate(year, month, day) || hour > 23 || minute > 59 || second > 59) return undefined;
  if (Number(zoneHours) > 24 || Number(zoneMinutes) > 60) return undefined;

  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  date.setUTCHours(hour, minute - (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)), second);
  const seconds = date.toISOString().slice(0, -5);
  if (seconds === "0001-01-01T00:00:00" && Number(fraction) === 0) return null;
  return hasMicroseconds ? `${seconds}.${fraction}Z` : `${seconds}Z`;
}

export function isDate(year: number, month: number, day: number): boolean {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 ? 28 + Number(isLeap) : 30 + ((month + Math.floor(month / 8)) % 2);
  return month >= 1 && month <= 12 && day >= 1 && day <= days;
}
