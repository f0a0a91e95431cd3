const STOP_WORDS = new Set(
  ("a about an and are as at be by can did do does for from had has have how i in is it its many me much my of on or " +
    "our s that the their there this to was we were what when where which who why with you your").split(" "),
);
/** A run of Han characters, of digits, or of other letters. */
const RUN = /\p{Script=Han}+|\p{N}+|(?:(?!\p{Script=Han})[\p{L}\p{M}])+/gu;
const CHINESE_STOP_WORDS = /什么|多少|[的是吗呢]/g;

export function hasHan(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

/** The indexes of the texts that share a word with `query`, best first by BM25. Ties keep their order. */
export async function rank(query: string, texts: readonly string[]): Promise<number[]> {
  const { default: MiniSearch } = await import("minisearch");
  const index = new MiniSearch({ fields: ["text"], tokenize: textTerms, searchOptions: { tokenize: queryTerms } });
  index.addAll(texts.map((text, id) => ({ id, text })));
  return index.search(query).sort((a, b) => b.score - a.score || a.id - b.id).map(({ id }) => id);
}

/** Chinese has no spaces, so each character, and each pair of them, stands for a word. */
function textTerms(text: string): string[] {
  return runsOf(text).flatMap((run) => hasHan(run) ? [...run, ...pairs(run)] : stem(run));
}

/** A single character matches too much, so it is looked for only when it stands alone. */
function queryTerms(query: string): string[] {
  const runs = runsOf(query.replace(CHINESE_STOP_WORDS, " "));
  return [...new Set(runs.flatMap((run) => hasHan(run) && [...run].length > 1 ? pairs(run) : stem(run)))];
}

function runsOf(text: string): string[] {
  const folded = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  return (folded.match(RUN) ?? []).filter((run) => !STOP_WORDS.has(run));
}

function pairs(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** The same for a noun and its plural: "citi" for city and cities, "cach" for cache and caches. */
function stem(word: string): string {
  return word.replace(/(?<=.[^su])s$/, "").replace(/(?<=.(?:[sxzio]|[cs]h))e$/, "").replace(/(?<=..)y$/, "i");
}
