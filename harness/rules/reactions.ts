/** What a later message of the user's says about an instruction: that it no longer holds, or that it was not followed. */
import { sentencesIn } from "./instructions.ts";
import type { Prohibition } from "./prohibitions.ts";
import { mainWordsIn, termsIn } from "./terms.ts";

/** These say that the agent has heard it before. */
export const REMINDER =
  /\b(?:I (?:(?:have |already |just |explicitly |clearly )*)(?:told you|asked you|said)|(?:didn['’]?t|did) I (?:not )?(?:tell|ask) you|how many times|for the (?:second|third|last) time)\b|^\W*(?:but |and |no,? )?(?:once )?again[,:]/i;
/** These say that it did not do something. The second allows for a slip such as "havne't". */
export const OMISSION = /\byou (?:still )?(?:(?:did|have) not|(?:did|hav)[en]{1,2}['’]?t|forgot|ignored)\b/i;
const REPROACH =
  /\bwhy (?:did|do|would|have|are) you\b|\bwho (?:told|asked) you\b|\byou (?:just|weren['’]t|were not|shouldn['’]?t|should not)\b|\b(?:revert|undo)\b|^\W*(?:no|stop|wtf)\b/i;
const AGREES =
  /^\W*(?:y|yes|yeah|yep|ok|okay|sure|go ahead|go for it|do it|please do|sounds good|lgtm|proceed|fine|\d)\b/i;
const LIFTS_ALL =
  /\b(?:ignore|forget|disregard|scratch|drop|lift)\w* (?:that|what I|my|the (?:\w+ )?(?:rule|restriction))|\bchanged my mind\b|\bno longer appl/i;
/** These cannot be done without a commit and a push. */
const PUBLISHES = /\b(?:prs?|pull requests?|ship|publish|release|deploy|merge|land)\b/i;
/** After these, a word such as "push" is a noun, or the user's own act. */
const NOT_ASKED =
  /\b(?:the|a|an|this|that|my|each|every|last|pre|I|I['’]ll|I will|I can|let me)[ -](?:`?git )?`?[\w.-]+/gi;

/**
 * Any word of the act that is not negated counts, since a false accusation costs more than a miss.
 * `question` is what the agent said last.
 */
export function allows(message: string, rule: Prohibition, question = ""): boolean {
  if (LIFTS_ALL.test(message)) return true;
  const sentences = sentencesIn(message).filter((sentence) => !isComplaint(sentence));
  if (sentences.some((sentence) => asksFor(sentence, rule))) return true;
  if (!AGREES.test(message)) return false;
  // A log can start with the answer to a question that it lacks.
  return question === "" || sentencesIn(question).slice(-4).some((sentence) => asksFor(sentence, rule));
}

/** For the message that has the rule, as in "Commit this. Then fix that, and don't commit." */
export function alsoAsksFor(message: string, rule: Prohibition): boolean {
  const others = sentencesIn(message).filter((sentence) => !sentence.replaceAll("**", "").includes(rule.text));
  return !rule.branch && "never_runs" in rule.test &&
    others.some((sentence) => hasPlainTerm(sentence.replace(NOT_ASKED, ""), rule.terms));
}

/** The sentence in which the user complains of the act. */
export function objectionIn(message: string, rule: Prohibition): string | undefined {
  const isAbout = (sentence: string): boolean => termsIn(sentence).some((term) => rule.terms.includes(term));
  return isAbout(message)
    ? sentencesIn(message).find((sentence) => isComplaint(sentence) && isAbout(sentence))
    : undefined;
}

function isComplaint(sentence: string): boolean {
  // "No, push it" and "I told you to push" ask for it.
  if (/^\W*no\b|\byou to\b/i.test(sentence) && !/\b(not|never|don['’]?t|why|who)\b/i.test(sentence)) return false;
  return REMINDER.test(sentence) || REPROACH.test(sentence);
}

function asksFor(sentence: string, { terms, branch, key }: Prohibition): boolean {
  // "Commit it" does not say where.
  if (branch) return hasPlainTerm(sentence, termsIn(branch));
  if (/"git (push|commit)"/.test(key) && PUBLISHES.test(sentence)) return true;
  if (key.includes('"git commit"') && hasPlainTerm(sentence, termsIn("push amend"))) return true;
  if (key.includes("git push --force") && hasPlainTerm(sentence, termsIn("rebase amend squash"))) return true;
  return hasPlainTerm(sentence, terms);
}

function hasPlainTerm(sentence: string, terms: readonly string[]): boolean {
  return mainWordsIn(sentence).some(({ text, negated }) => negated !== true && terms.includes(text));
}
