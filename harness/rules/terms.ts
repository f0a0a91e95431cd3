/** The main words of a sentence, so that two wordings of one instruction can be compared. */
import { isFiller, isNegation, type Word, wordsIn } from "./words.ts";

const FILE = /(?:[\w.@~-]+\/)*([\w-]+)\.([a-z]\w{0,4})\b/gi;
const NO_SUBJECT = /^(always|ever|must|again|have|has|had|anything|all|too|yet|use|run|sure|m|re|ve)$/;

/** A file's path is one word, its name. Otherwise two sentences about one folder would look alike. */
export function mainWordsIn(text: string): Word[] {
  // The "no" of an option such as --no-verify negates nothing.
  return wordsIn(
    text.replace(/--no-|\bno-(?=verify)/g, "--").replace(FILE, (_, name, ending) => name.replace(/[_-]/g, "") + ending),
  )
    .filter(({ text }) => !isFiller(text) && !isNegation(text) && !NO_SUBJECT.test(text))
    .map((word) => ({ ...word, text: stem(word.text) }));
}

export function termsIn(text: string): string[] {
  return [...new Set(mainWordsIn(text).map(({ text }) => text))];
}

/** "commits", "committed" and "committing" are "commit". */
function stem(word: string): string {
  if (word.length < 3 || word === "prs") return word.slice(0, 2);
  return word.replace(/(?<=.{3})(ing|ed|es|s|e)$/, "").replace(/(.)\1$/, "$1");
}
