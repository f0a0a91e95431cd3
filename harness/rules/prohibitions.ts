/** The things that a message or a rules file forbids, where code can test them. In doubt, it finds none. */
import { inBackticks, type WrittenConstraint } from "../task/constraints.ts";
import { testFor, withoutEmphasis } from "./forms.ts";
import { instructionIn, sentencesIn } from "./instructions.ts";
import { plainRule } from "./plain_forms.ts";
import { termsIn } from "./terms.ts";

export type ProhibitionTest = Extract<
  WrittenConstraint["obeyed"],
  { never_runs: unknown } | { never_adds: unknown } | { unchanged: unknown }
>;

export interface Prohibition {
  /** The user's own words. */
  readonly text: string;
  readonly test: ProhibitionTest;
  /** The command is forbidden only for this branch. */
  readonly branch: string | undefined;
  /** The same for two wordings of one rule. */
  readonly key: string;
  /** A sentence with one of these speaks of the forbidden act. */
  readonly terms: readonly string[];
  /** As in "don't commit yet": it ends with the user's next message. */
  readonly isForOneTurn: boolean;
}

const NEVER = /\b(?:never|do not|don['’]?t|must not)(?: ever)? /gi;
const HAS_NEVER = new RegExp(NEVER.source, "i");
/** Before "don't", these make it a description, a quotation or a rule for one case. */
const NO_ORDER = [
  /\b(if|when(ever)?|unless|before|after|while|until|during|says?)\b|^\W*(for|in|on)\b/i,
  // An open quotation mark.
  /(^|\s)["“'][^"”']*$/,
  /\b(I|they)\b.*\b(and|but|then) $|\b(I|we|they|you) $/i,
];
/** A later message can give the approval, so these take nothing from the rule. */
const APPROVAL =
  /,? (?:without (?:asking|checking|my|(?:explicit )?(?:permission|approval)|being (?:asked|told))|(?:unless|until) (?:I|you(?: are|['’]re)|(?:the )?user|explicitly|asked|told))\b.*/i;
const FOR_NOW = / (?:just yet|yet|for now|right now|now|this time)$/i;
const EMPHASIS = /,? (?:please|again|ever|at all|anymore|yourself|here|in this (?:repo|repository|project|session))$/i;
const NEXT_CLAUSE = /[,;:(]| [-–—]+ | (?:but|and|just|because|since) /;
const CONDITION = /\b(unless|except|if|when|without|only|before|until|other than)\b/i;

export function prohibitionsIn(text: string): Prohibition[] {
  if (!HAS_NEVER.test(text)) return [];
  return sentencesIn(text.replace(/^\s*>.*/gm, "")).flatMap(prohibitionsInSentence);
}

function prohibitionsInSentence(sentence: string): Prohibition[] {
  const plain = withoutEmphasis(sentence);
  if (!instructionIn(plain)) return [];
  return [...plain.matchAll(NEVER)].flatMap(({ 0: never, index }) => {
    const lead = plain.slice(0, index);
    const isOrder = instructionIn(`${lead.replace(NEVER, "")}${never}act`) !== undefined;
    const setting = /^must/i.test(never) ? lead.replace(/you $/i, "") : lead;
    if (!isOrder || NO_ORDER.some((pattern) => pattern.test(setting))) return [];
    const rest = plain.slice(index + never.length).replace(/[.!]+$/, "").replace(APPROVAL, "");
    const text = plain.length <= 100 ? plain : plain.slice(index);
    const whole = prohibitionsOfAct(rest, text);
    const end = rest.search(NEXT_CLAUSE);
    if (whole.length > 0 || end < 0 || CONDITION.test(rest.slice(end))) return whole;
    return prohibitionsOfAct(rest.slice(0, end).trim(), text);
  });
}

/** `words` follow "never". "commit or push" is two acts. */
function prohibitionsOfAct(words: string, text: string): Prohibition[] {
  const act = words.replace(EMPHASIS, "").replace(FOR_NOW, "");
  const [, first, second, object] = /^(commit|push) (?:or|nor) (commit|push)\b(.*)/i.exec(act) ?? [];
  return (first ? [first + object, second! + object] : [act]).flatMap((one) => {
    const { sentence, branch } = plainRule(one) ?? { sentence: `Never ${one}` };
    const test = testFor(sentence);
    if (!test || !("never_runs" in test || "never_adds" in test || "unchanged" in test)) return [];
    const isAnyFile = sentence === "Never edit `**`";
    const isForOneTurn = isAnyFile || FOR_NOW.test(words.replace(EMPHASIS, "")) || / (it|this|that|these)\b/i.test(one);
    const terms = isAnyFile ? termsIn("change edit fix implement") : termsOfRule(sentence);
    return [{ text, test, branch, key: JSON.stringify([test, branch]), terms, isForOneTurn }];
  });
}

/** Of a command its options, or else what follows the program. Of a path, its last part. */
function termsOfRule(sentence: string): string[] {
  return inBackticks(sentence).flatMap((code) => {
    const [first = "", ...args] = code.split(" ");
    const options = args.filter((word) => word.startsWith("-"));
    const name = first.split("/").findLast((part) => /\w/.test(part)) ?? "";
    if (options.length > 0 || args[0]) return termsIn(options.join(" ") || args[0]!);
    // People leave out a file's ending, as in "update the readme".
    return termsIn(`${name} ${name.replace(/(?<=.)\.\w+$/, "")}`);
  });
}
