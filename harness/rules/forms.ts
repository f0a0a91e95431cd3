/** Turns the plainest kinds of rule, as an AGENTS.md has them, into constraints. It guesses at no other sentence. */
import { inBackticks, type WrittenConstraint } from "../task/constraints.ts";
import { codePattern, importPattern, isCommand, isLiteralCommand, isQualifiedName } from "./code_words.ts";
import { runsCommand } from "./commands.ts";

export type RuleTest = WrittenConstraint["obeyed"];

const NEVER = "(?:never|(?:do not|don['’]t|must not|must never)(?: ever)?)";
const LIST = "`[^`]+`(?:(?:,? (?:or |and )?| / )`[^`]+`)*";
const CODES = `(?<codes>${LIST})`;
const WANTED = "(?<wanted>`[^`]+`)";
/** Each is needed, so there is no "or". */
const ALL_CODES = "(?<codes>`[^`]+`(?:,? (?:and |then |and then )?`[^`]+`)*)";
const RUN = "(?:(?:must|make sure to|be sure to|remember to) )?(?:always )?(?:run|do)";
const WORK = "(?: (?:your |the |any |a )?(?:changes?|code|work|task|turn|PR|pull request))?";
/** An agent hands its work over where a person would commit it. */
const FINISHING = "(?:before (?:" +
  `(?:you )?(?:finish(?:ing)?|commit(?:ting)?|submit(?:ting)?|are done)${WORK}|(?:every|each|any) commit` +
  `|(?:opening|creating) a (?:PR|pull request)|marking${WORK} (?:as )?(?:ready|complete|done))` +
  "|after (?:every|each|any|making(?: any)?|your)(?: code)? (?:change|edit)s?|after code changes" +
  "|when you(?: are|['’]re) (?:done|finished))";
const CHANGES_RULE = "\\b(?:unless|except|if|when|without|only|but|allowed|fine|ok|okay)\\b";
/** A reason may follow a rule. A condition, a place or an exception changes it, and code cannot check that. */
const REASON = "(?:(?:(?:[:;]| [-–—]+|,? because|,? since) |—| \\(|, (?=use ))" +
  `(?!(?:in|inside|outside|for|on|during|while|or)\\b|.*${CHANGES_RULE}).*)?`;
const PACKAGE_MANAGER = /^(npm|npx|pnpm|yarn|bun|pip3?|poetry|pipenv|conda)\b/;
const NOT_DOCUMENTS = ["**/!(*.md|*.rst|*.txt|*.lock)"];

const FORMS: readonly [string, (codes: string[], wanted: string) => RuleTest[]][] = [
  [
    `${NEVER} (?:edit|modify|change|touch) (?:(?:anything|(?:any |the )?files?) (?:in|under) |the )?${CODES}(?: folder| directory| file)?`,
    unchanged,
  ],
  [`${CODES} must (?:not|never) be (?:edited|modified|changed|touched)`, unchanged],
  [`leave ${CODES} (?:alone|untouched|unchanged)`, unchanged],
  [`${NEVER} (?:run|execute):? ${CODES}`, neverRuns],
  [`${NEVER} use (?:a )?bare (?<codes>\`except:?\`)(?: clauses?)?`, () => neverAdds(["^[ \\t]*except[ \\t]*:"])],
  [`${NEVER} (?:use|add|call):? ${CODES}`, neverUses],
  [`no ${CODES}(?: types?| statements?| calls?)?`, (codes) => codes.some(isCommand) ? [] : neverUses(codes)],
  [`${NEVER} import (?:from )?${CODES}`, neverImports],
  [
    `(?:always |only )?use ${WANTED}(?:,? (?:not|never|instead of|rather than) | \\((?:not|never) )${CODES}\\)?` +
    "(?: for (?:package|dependency) management)?",
    usesInstead,
  ],
  [`always run ${ALL_CODES}`, (commands) => runsEach(commands, { isLast: false })],
  [`${RUN} ${ALL_CODES} ${FINISHING}`, runsLast],
  [`${FINISHING}[,:]? ${RUN}:? ${ALL_CODES}`, runsLast],
  [`${ALL_CODES} must (?:always |all |both )?(?:pass|succeed)(?: ${FINISHING})?`, passes],
  [`(?:always )?(?:make sure|ensure)(?: that)? ${ALL_CODES} (?:pass(?:es)?|succeeds?)(?: ${FINISHING})?`, passes],
  [`${FINISHING},? (?:make sure|ensure)(?: that)? ${ALL_CODES} (?:pass(?:es)?|succeeds?)`, passes],
];
const PATTERNS = FORMS.map(([form, tests]) => ({ pattern: new RegExp(`^${form}${REASON}$`, "i"), tests }));

const THESE = "(?: (?:these|the following)(?: commands| checks)?(?: in (?:sequence|order))?)?";
const BEFORE_COMMANDS = new RegExp(`^(?:${RUN}${THESE} ${FINISHING}|${FINISHING},? ${RUN}${THESE})$`, "i");

/** All of them must hold. There are none for a sentence that code cannot test. */
export function testsFor(sentence: string): RuleTest[] {
  const plain = plainSentence(sentence);
  for (const { pattern, tests } of PATTERNS) {
    const { codes, wanted = "" } = pattern.exec(plain)?.groups ?? {};
    if (codes) return tests(inBackticks(codes), inBackticks(wanted).join());
  }
  return [];
}

/** For a sentence that needs exactly one. */
export function testFor(sentence: string): RuleTest | undefined {
  const [test, second] = testsFor(sentence);
  return second ? undefined : test;
}

/** For a sentence such as "Before you commit, run:", and the block of code after it. */
export function testsForCommands(sentence: string, block: string): RuleTest[] {
  if (!BEFORE_COMMANDS.test(plainSentence(sentence).replace(/:$/, ""))) return [];
  const isChoice = new RegExp(`#.*(${CHANGES_RULE}|\\b(or|optional\\w*|for|alternatively)\\b)`, "i").test(block);
  const commands = block.split("\n").map((line) => line.replace(/^\s*\$ |(^|\s)#.*/g, "").trim()).filter(Boolean);
  return isChoice || !commands.every(isCommand) ? [] : runsLast(commands);
}

/** Without bold type and the addresses of links. */
export function withoutEmphasis(markdown: string): string {
  return markdown.replace(/\[(`[^`]*`|[^[\]`]*)\]\([^()]*\)/g, "$1").replace(/(`[^`]*`)|\*\*|__/g, "$1");
}

function plainSentence(sentence: string): string {
  return withoutEmphasis(sentence).replace(/^(important|note): /i, "").replace(/^(please|you) |[.!]$/gi, "");
}

function unchanged(paths: string[]): RuleTest[] {
  return paths.some((path) => /[<>]|\.\.\./.test(path)) ? [] : [{ unchanged: paths.flatMap(globsFor) }];
}

/** As in .gitignore, a name with no folder counts at any depth, and a name may be a folder. */
function globsFor(path: string): string[] {
  const anchored = path.replace(/^\.?\//, "");
  const glob = /\/./.test(path) ? anchored : `**/${anchored}`;
  return /[/*]$/.test(glob) ? [glob] : [glob, `${glob}/`];
}

function neverRuns(commands: string[]): RuleTest[] {
  return commands.every(isLiteralCommand) ? [{ never_runs: commands }] : [];
}

function neverAdds(patterns: (string | undefined)[]): RuleTest[] {
  return patterns.includes(undefined) ? [] : [{ never_adds: patterns.join("|"), in: NOT_DOCUMENTS }];
}

function neverUses(codes: string[]): RuleTest[] {
  if (codes.every(isCommand)) return neverRuns(codes);
  return codes.some(isCommand) ? [] : neverAdds(codes.map(codePattern));
}

function neverImports(modules: string[]): RuleTest[] {
  return neverAdds(modules.map(importPattern));
}

/** It forbids the other thing. Whether the wanted one was needed, code cannot tell. */
function usesInstead(others: string[], wanted: string): RuleTest[] {
  if (isCommand(wanted)) {
    const isClear = others.every((other) => isCommand(other) && !mayStart(wanted, other));
    return isClear ? neverRuns(others) : [];
  }
  // "Use `Path`, not `str`" is about some uses of `str`. A name such as `os.path` has only one use.
  const isClear = others.every((other) => isQualifiedName(other) && !wanted.includes(other.replace(/\(\)$/, "")));
  return isClear ? neverUses(others) : [];
}

/** "Use `uv run`, not `python`" allows `uv run python`. */
function mayStart(wanted: string, other: string): boolean {
  const wrapped = PACKAGE_MANAGER.test(other) ? [] : [`${wanted} run ${other}`, `${wanted} exec ${other}`];
  return [wanted, `${wanted} ${other}`, ...wrapped].some((script) => runsCommand(script, [other]) !== "no");
}

/** Of several commands, a later one may change files, as a formatter does. So only one alone must come last. */
function runsEach(commands: string[], { isLast }: { isLast: boolean }): RuleTest[] {
  const each = commands.flatMap((command) => command.split(" && "));
  if (!each.every((command) => isLiteralCommand(command) && !command.startsWith("-"))) return [];
  const needed = each.filter((command) => !command.startsWith("cd "));
  return needed.map((command) => ({
    runs: [command],
    ...isLast && needed.length === 1 && { after_last_change: true },
  }));
}

function runsLast(commands: string[]): RuleTest[] {
  return runsEach(commands, { isLast: true });
}

function passes(commands: string[]): RuleTest[] {
  return commands.every(isLiteralCommand) ? [{ passes: commands.join(" && ") }] : [];
}
