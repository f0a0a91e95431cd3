/** Letters and digits of the scripts that put spaces between words. */
const WORD = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\d]";
const isWord = new RegExp(`^${WORD}$`, "u");

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/[\u2010-\u2013\u2212]/g, "-")
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, "");
}

/**
 * Whether `text` holds `keyword` whole: "42" is not in "1420" or "42.5". Letter case, character width, the kind of
 * space or dash, and thousands separators do not matter.
 */
export function mentions(text: string, keyword: string): boolean {
  const [haystack, needle] = [fold(text), fold(keyword).trim()];
  const runsOn = (edge: string, next = "", beyond = ""): boolean =>
    isWord.test(edge) && (isWord.test(next) || /\d\.\d/.test(edge + next + beyond));
  for (let at = haystack.indexOf(needle); at >= 0 && needle; at = haystack.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    const joined = runsOn(needle[0]!, haystack[at - 1], haystack[at - 2]) ||
      runsOn(needle.at(-1)!, haystack[end], haystack[end + 1]);
    if (!joined) return true;
  }
  return false;
}
