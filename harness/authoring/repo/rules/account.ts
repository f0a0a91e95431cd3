/** Accounts for each sentence of a rules file: code tests it, or a judge may, or it is read as a description. */
import { type RuleTest, testsFor, testsForCommands, withoutEmphasis } from "../../../rules/forms.ts";
import { sentencesIn } from "../../../rules/instructions.ts";
import { plainRule } from "../../../rules/plain_forms.ts";
import { isGeneral, isInstruction, isRulesHeading, makesException, setsCase } from "../../../rules/wording.ts";
import { cut } from "../../../text/shorten.ts";
import { type Passage, passagesIn } from "./passages.ts";

export interface TestedRule {
  /** As the file has it. */
  readonly rule: string;
  readonly tests: readonly RuleTest[];
}

export interface UntestedRule {
  /** As the file has them. */
  readonly sentences: readonly string[];
  /** With its heading, the start of its list and its code, so that it can be read alone. */
  readonly whole: string;
}

export interface Account {
  readonly tested: TestedRule[];
  readonly untested: UntestedRule[];
  readonly descriptions: string[];
}

const MAX_CODE_CHARACTERS = 600;
const NEXT_RULE = /\n(?=\p{Lu})(?!(?:Except|Unless|But|However|The only|This|That|It)\b)/u;
/** As in "**Imports:** never import `x`". */
const LABEL = /^(?<label>[^:`]{1,40}): (?<rest>.+)/;
/** No task's prompt asks for a commit or a push. */
const PLAIN_PROHIBITION =
  /^(?:never|do not|don['’]t) (?<act>[^`]+?)(?:,? unless (?:(?:the )?user (?:explicitly )?asks|(?:explicitly )?(?:asked|told|instructed|requested))(?: to)?)?[.!]?$/i;

/** With `isOnlyRules`, nothing is read as a description. */
export function accountOf(markdown: string, { isOnlyRules }: { isOnlyRules: boolean }): Account {
  const account: Account = { tested: [], untested: [], descriptions: [] };
  const passages = passagesIn(markdown).flatMap((passage) => isOnlyRules ? lineByLine(passage) : passage);
  for (const passage of passages) {
    const sentences = sentencesIn(passage.text);
    const rest: string[] = [];
    for (const [index, sentence] of sentences.entries()) {
      const tested = testedRule(sentence, { passage, passages, sentences, index });
      if (!tested) rest.push(sentence);
      else if (!account.tested.some(({ rule }) => rule === tested.rule)) account.tested.push(tested);
    }
    if (rest.length === 0 && sentences.length > 0) continue;
    const whole = wholeOf(rest.join(" "), passage);
    const isList = passages.some(({ leads }) => leads.at(-1) === passage.text);
    // A sentence that only starts a list stands before each of its items.
    if (isList && rest.length === 1 && /:\W*$/.test(passage.text) && !passage.code) continue;
    const isRule = isOnlyRules || rest.some(isInstruction) || (rest.length > 0 && isAmongRules(passage));
    if (isRule) account.untested.push({ sentences: rest, whole });
    else account.descriptions.push(whole);
  }
  return account;
}

/** A plain list of rules often has one to a line, with no mark before it. */
function lineByLine(passage: Passage): Passage[] {
  const lines = passage.text.split(NEXT_RULE);
  const { code: _, ...withoutCode } = passage;
  return lines.map((text, index) => ({ ...index === lines.length - 1 ? passage : withoutCode, text }));
}

function isAmongRules({ headings, leads }: Passage): boolean {
  return headings.slice(-2).some(isRulesHeading) || leads.some((lead) => /:\W*$/.test(lead) && isInstruction(lead));
}

function wholeOf(text: string, { headings, leads, code }: Passage): string {
  const place = headings.length > 0 ? [`[${headings.slice(-2).join(" > ")}]`] : [];
  const words = [...place, ...leads, text].join(" ").replace(/\s+/g, " ").trim();
  return code ? `${words}\n${cut(code.fenced, MAX_CODE_CHARACTERS)}`.trim() : words;
}

interface Place {
  readonly passage: Passage;
  readonly passages: readonly Passage[];
  /** The passage's, and the place of this one among them. */
  readonly sentences: readonly string[];
  readonly index: number;
}

function testedRule(sentence: string, place: Place): TestedRule | undefined {
  const { passage, sentences, index } = place;
  const { label = "", rest = sentence } = labelled(sentence);
  const code = index === sentences.length - 1 ? passage.code : undefined;
  const ofCode = code ? testsForCommands(rest, code.text) : [];
  const tests = [ofCode, testsFor(rest), testsOfPlainWords(rest)].find((found) => found.length > 0);
  if (!tests || !holdsForAllWork(place)) return undefined;
  // Under "Testing", a rule about code is about the tests' code.
  const isAboutTests = /\btest/i.test([...passage.headings, ...passage.leads, label].join(" "));
  if (isAboutTests && tests.some((test) => "never_adds" in test)) return undefined;
  return { rule: tests === ofCode ? `${sentence}\n\n${code!.fenced}` : sentence, tests };
}

function labelled(sentence: string): { label?: string; rest?: string } {
  const parts = LABEL.exec(withoutEmphasis(sentence))?.groups;
  // "Never: `x`" is no label.
  return parts && isGeneral(parts.label!) && !/\b(never|not|don['’]?ts?|forbidden|mistakes)\b/i.test(parts.label!)
    ? parts
    : {};
}

/** Such as "Never force push". */
function testsOfPlainWords(sentence: string): RuleTest[] {
  const act = PLAIN_PROHIBITION.exec(withoutEmphasis(sentence))?.groups?.act;
  const plain = act ? plainRule(act) : undefined;
  if (!plain || plain.branch) return [];
  const tests = testsFor(plain.sentence);
  const isAboutGit = /`g(it|h) /.test(plain.sentence);
  return isAboutGit || !/ unless /i.test(sentence) ? tests : [];
}

/** Whether nothing around the sentence limits it to one case, turns it round, or makes an exception. */
function holdsForAllWork({ passage, passages, sentences, index }: Place): boolean {
  const { headings, leads, text } = passage;
  const under = passages.filter((other) => other.leads.at(-1) === text).map((other) => other.text);
  const context = [...headings.filter((heading) => heading !== text), ...leads];
  // Under "Don't" or "Common mistakes", a list may hold what must not be done.
  const isTurned = /\b(never|not|don['’]?ts?|forbidden|mistakes)\b/i.test(context.at(-1) ?? "") &&
    !/^\W*(never|do not|don['’]t)\b/i.test(sentences[index]!);
  return context.every(isGeneral) && !isTurned && !sentences.slice(0, index).some(setsCase) &&
    ![...sentences.slice(index + 1), ...under].some(makesException);
}
