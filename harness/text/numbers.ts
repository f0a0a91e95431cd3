/** Finding numbers in text, and comparing them by value. */

/** A hyphen after these joins a range, a difference or a name, as in "3-5", "5%-7%" and "ZQ-5". It is no sign. */
const BEFORE_HYPHEN = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d)\]-]|\d[\p{L}\p{Sc}%°'"]`;
/** A point after these ends a sentence or is part of a name, as in "p.5" and "...5". */
const BEFORE_POINT = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d)\].]`;
const NUMBER = new RegExp(
  String.raw`(?:(?<!${BEFORE_HYPHEN})(?<sign>-)(?<currency>\p{Sc})?)?` +
    String.raw`(?<digits>\d{1,3}(?:['’_]\d{3})+(?!\d)(?:\.\d+)*|\d+(?:[.⁄]\d+)*|(?<!${BEFORE_POINT})\.\d+)` +
    String.raw`(?:[eE](?<exponent>[-+]?\d{1,2})(?![\dA-Za-z]))?`,
  "gu",
);

/** Tells whether a position in `text` cuts a number in two, as the one after the "-" of "-5" does. */
export function numberCutter(text: string): (position: number) => boolean {
  const inside = new Uint8Array(text.length + 1);
  for (const match of text.matchAll(NUMBER)) {
    const start = match.index!;
    inside.fill(1, start + 1, start + match[0].length);
  }
  return (position) => inside[position] === 1;
}

/** Whether a number starts at `position`. The hyphen of "3-5" starts none. */
export function startsNumber(text: string, position: number): boolean {
  const here = new RegExp(NUMBER, "uy");
  here.lastIndex = position;
  return here.test(text);
}

/** Whether all of `text` is one plain number, such as "42" or "-0.5". */
export function isNumber(text: string): boolean {
  return /^-?\d+(\.\d+)?$/.test(text);
}

/** Whether `text` has `number`, in any spelling, other than as a part of another number. Letters may touch it. */
export function holdsNumber(text: string, number: string): boolean {
  const value = withPlainNumbers(number);
  for (const [found] of text.matchAll(NUMBER)) {
    if (withPlainNumbers(found.replace(/\p{Sc}/u, "")) === value) return true;
    const startsVersion = number.includes(".") && found.startsWith(`${number}.`);
    if (startsVersion) return true;
  }
  return false;
}

/** `text` with one spelling for each value: "42.00" is "42", ".5" is "0.5" and "1e3" is "1000". */
export function withPlainNumbers(text: string): string {
  return text.replace(NUMBER, (number: string, ...rest: unknown[]) => {
    const { sign = "", currency = "", digits = "", exponent = "0" } = rest.at(-1) as Record<string, string | undefined>;
    const start = rest.at(-3) as number;
    const end = start + number.length;
    const parts = /^(0|[1-9]\d*|)(?:\.(\d+))?$/.exec(digits.replace(/['’_]/g, ""));
    // Codes and versions keep their spelling: "007", "1.2.0", "v1.10", "ZQ-7.0" and "1.0.x".
    const followsName = /[a-z][-.]?$/i.test(text.slice(Math.max(0, start - 2), start));
    if (!parts || followsName || /^\.[a-z]/i.test(text.slice(end, end + 2))) return number;
    const value = decimal(parts[1]!, { fraction: parts[2] ?? "", exponent: Number(exponent) });
    return `${currency}${value === "0" ? "" : sign}${value}`;
  });
}

/** Moves the point in the digits themselves, since a float would round long numbers. */
function decimal(whole: string, { fraction, exponent }: { fraction: string; exponent: number }): string {
  const padding = "0".repeat(Math.abs(exponent) + 1);
  const digits = padding + whole + fraction + padding;
  const point = padding.length + whole.length + exponent;
  let end = digits.length;
  while (end > point && digits[end - 1] === "0") end--;
  const before = digits.slice(0, point).replace(/^0+(?=\d)/, "");
  return end > point ? `${before}.${digits.slice(point, end)}` : before;
}
