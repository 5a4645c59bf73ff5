// Reads numbers as people type them, and writes them for people to read.

/** Makes the error for a field, which is shown beside it. */
export function refusal(option: string, message: string): Error {
  return Object.assign(new Error(message), { option });
}

/** Returns the number in a text that may have a decimal comma and a typeset minus, or else NaN. */
export function numberIn(text: string): number {
  const plain = text.trim().replace(/^[−–]/, "-").replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

/** Returns the numbers of a text such as "9 x 12,5". */
export function numbersIn(text: string): number[] {
  return text.split(/[x×*]/i).map(numberIn);
}

/** Beside a subject that spans less than this, a length of thousands cannot be meant. */
const SMALL_SUBJECT = 100;

/** Returns a message if a comma may part thousands, as in 2,440. `span` gives the size of the subject. */
export function doubtAbout(text: string, span: () => number): string | undefined {
  const [number] = text.match(/(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)/) ?? [];
  if (!number || span() < SMALL_SUBJECT) return undefined;
  return `that comma could mean two things: write ${number.replace(",", "")} or ${number.replace(",", ".")}`;
}

/** People list the multiples of this angle. */
const USUAL_STEP = 15;

/** Returns the text of one angle with a decimal point, or else the list that it is. */
function angleOrList(text: string): string {
  const [, whole, rest] = text.match(/^([+-]?\d+),(\d+)$/) ?? [];
  const isUsual = (part: string) => Number(part) % USUAL_STEP === 0 && !/^0\d/.test(part);
  if (!rest || (isUsual(whole) && isUsual(rest))) return text;
  if (rest.length === 1 || rest[0] === "0") return `${whole}.${rest}`;
  throw refusal("angle", `this could be one angle or two: write ${whole}.${rest}, or ${whole}; ${rest}`);
}

/**
 * Writes angles as the engine reads them. It lists angles with commas, so "22,5" and "0,90" must be told apart. A
 * semicolon, or a space after the comma, always makes a list.
 */
export function anglesIn(typed: string): string {
  const text = typed
    .replace(/\s*(°|º|degrees|deg\b)/gi, "")
    .replace(/[−–]/g, "-")
    .trim();
  if (text.includes(";")) return text.replace(/(\d),(\d)/g, "$1.$2").replace(/\s*;\s*/g, ",");
  const ofItem = (item: string) =>
    item
      .split("..")
      .map((end) => angleOrList(end.trim()))
      .join("..");
  return text.split(/,\s+/).map(ofItem).join(",");
}

export function digits(number: number): string {
  const format = Math.abs(number) >= 1e4 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 5 };
  return number.toLocaleString("en", format);
}

/** Writes a length as it could be typed again. A comma between thousands would be read as a decimal one. */
export function lengthIn(length: number, significant = 5): string {
  const whole = Math.ceil(Math.log10(length));
  return length.toLocaleString("en", {
    useGrouping: false,
    maximumSignificantDigits: Math.min(Math.max(significant, whole + 1), 21),
  });
}

export function degrees(angle: number): string {
  // Adding 0 turns -0 into 0.
  return `${Math.round(angle * 100) / 100 + 0}°`;
}

export function areaIn(area: number, units?: string | null): string {
  return digits(area) + (units ? ` ${units}²` : "");
}

/** Drops the last digits of a sum, so that 0.1 + 0.2 is 0.3. */
export function tidy(number: number): number {
  return Number(number.toPrecision(14));
}
