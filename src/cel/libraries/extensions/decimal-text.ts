import { toil } from "../../values/meter.ts";

// `toFixed` and `toExponential` will not do: they round a tie away from zero, and the server rounds it to even.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/** No double has more digits after the point. */
const MOST_PLACES = 1074;

/** `1234.500000`, for a finite number. */
export function fixedPoint(value: number, precision: number): string {
  const places = Math.min(precision, MOST_PLACES);
  const digits = String(scaled(value, places)).padStart(places + 1, "0");
  const point = digits.length - places;
  const fraction = precision > 0 ? `.${digits.slice(point).padEnd(precision, "0")}` : "";
  return (value < 0 || Object.is(value, -0) ? "-" : "") + digits.slice(0, point) + fraction;
}

/** `1,234.500000`: the server writes `%f` for an American reader. */
export function groupedFixedPoint(value: number, precision: number): string {
  if (!Number.isFinite(value)) return notFinite(value);
  return fixedPoint(value + 0, precision).replace(/\d+/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, ","));
}

/** `1.234500×10⁰³`. The server takes the precision of `%e` for a width. */
export function scientific(value: number, width: number): string {
  if (!Number.isFinite(value)) return notFinite(value).padStart(width);
  const exponent = Number(value.toExponential(6).split("e")[1]);
  const digits = String(scaled(value, 6 - exponent)).padEnd(7, "0");
  const power = String(Math.abs(exponent))
    .padStart(2, "0")
    .replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)));
  return `${value < 0 ? "-" : ""}${digits[0]}.${digits.slice(1)}×10${exponent < 0 ? "⁻" : ""}${power}`.padStart(width);
}

function notFinite(value: number): string {
  return Number.isNaN(value) ? "NaN" : value < 0 ? "-∞" : "∞";
}

/** The magnitude times 10^`places`, exactly, and then rounded half to even. */
function scaled(value: number, places: number): bigint {
  let whole = Math.abs(value);
  let doublings = 0;
  for (; !Number.isInteger(whole); doublings++) whole *= 2;
  toil(100 + doublings + Math.abs(places));
  const numerator = BigInt(whole) * 10n ** BigInt(Math.max(places, 0));
  const denominator = (10n ** BigInt(Math.max(-places, 0))) << BigInt(doublings);
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}
