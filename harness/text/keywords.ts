import { numberCutter, startsNumber, withPlainNumbers } from "./numbers.ts";

/** Letters and digits of the scripts that put spaces between words. */
const WORD = /^[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d]$/u;

/** One spelling for each letter, space, dash and number. */
export function fold(text: string): string {
  return text
    // NFKC would turn "5²" into "52", and the thin space of "1 200" into a gap between two numbers.
    .replace(/(?<=\d)(?=[⁰¹²³⁴-⁹])/g, "^")
    .replace(/(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))/g, ",")
    .normalize("NFKC")
    .toLowerCase()
    // Replacing a lone space with itself would take most of the time.
    .replace(/\s{2,}|[^\S ]/g, " ")
    .replace(/[\u2010-\u2013\u2212]/g, "-")
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, "");
}

/**
 * Whether `text` holds `keyword` whole: "42" is in "$42.00", but not in "1420", "42.5" or "-42". Letter case, character
 * width, the kind of space or dash, and thousands separators do not matter.
 */
export function mentions(text: string, keyword: string): boolean {
  const haystack = fold(text);
  const needle = fold(keyword).trim();
  if (!/\d/.test(needle)) return !wholeWords(haystack, needle).next().done;
  return holdsWholeNumbers(haystack, needle) || holdsWholeNumbers(withPlainNumbers(haystack), withPlainNumbers(needle));
}

/**
 * `keyword`, widened to the number or name of which it is a part in `text`: "5" in "nice -5" is "-5". Nothing if
 * `text` does not have its words.
 */
export function asWrittenIn(text: string, keyword: string): string | undefined {
  if (mentions(text, keyword)) return keyword;
  const haystack = fold(text);
  const needle = fold(keyword).trim();
  const cutsNumber = numberCutter(haystack);
  const cutsWord = (at: number): boolean => WORD.test(haystack[at - 1] ?? "") && /[^ ]/.test(haystack[at] ?? "");
  for (let start of wholeWords(haystack, needle)) {
    let end = start + needle.length;
    while (cutsNumber(start) || cutsWord(start)) start--;
    while (cutsNumber(end)) end++;
    const widened = haystack.slice(start, end);
    if (mentions(text, widened)) return widened;
  }
  return undefined;
}

function holdsWholeNumbers(haystack: string, needle: string): boolean {
  const isNegative = /^-\d/.test(needle);
  let cutsNumber: ((position: number) => boolean) | undefined;
  for (const start of wholeWords(haystack, needle)) {
    cutsNumber ??= numberCutter(haystack);
    if (cutsNumber(start) || cutsNumber(start + needle.length)) continue;
    if (!isNegative || startsNumber(haystack, start)) return true;
  }
  return false;
}

/** Where `needle` starts, without running on into a word or into more decimals. */
function* wholeWords(haystack: string, needle: string): Generator<number> {
  const runsOn = (edge: string, next = "", beyond = ""): boolean =>
    WORD.test(edge) && (WORD.test(next) || /\d\.\d/.test(edge + next + beyond));
  for (let at = haystack.indexOf(needle); at >= 0 && needle; at = haystack.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    const joined = runsOn(needle[0]!, haystack[at - 1], haystack[at - 2]) ||
      runsOn(needle.at(-1)!, haystack[end], haystack[end + 1]);
    if (!joined) yield at;
  }
}
