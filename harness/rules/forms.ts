/** Turns the plainest kinds of rule, as an AGENTS.md has them, into constraints. It guesses at no other sentence. */
import { inBackticks, type WrittenConstraint } from "../task/constraints.ts";
import { literalPattern } from "../text/literal_pattern.ts";

type Test = WrittenConstraint["obeyed"];

const NEVER = "(?:never|(?:do not|don['’]t|must not)(?: ever)?)";
const CODES = "(?<codes>`[^`]+`(?:,? (?:or |and )?`[^`]+`)*)";
const FINISHING = "(?:before (?:you )?(?:finish|commit|are done|submit)\\w*(?: \\w+){0,2}" +
  "|after (?:every|each|any|making|your)(?: \\w+)? (?:change|edit)s?|when you(?: are|['’]re) (?:done|finished))";
/** A reason may follow a rule. A condition or an exception changes it, and code cannot check that. */
const REASON = "(?:(?:[:;]| [-–—]+|,? because|,? since) (?!.*\\b(?:unless|except|if|when|without|only)\\b).*)?";
/** A known program, or anything with a flag. */
const COMMAND = /^(git|npm|npx|pnpm|yarn|pip3?|uv|poetry|rm|sudo|curl|wget|docker|make)\b(?![.(])|(^| )--?[a-z]/;

const FORMS: readonly [string, (codes: string[]) => Test][] = [
  [
    `${NEVER} (?:edit|modify|change|touch) (?:(?:anything|(?:any |the )?files?) (?:in|under) |the )?${CODES}(?: folder| directory| file)?`,
    (paths) => ({ unchanged: paths.flatMap(globsFor) }),
  ],
  [`${NEVER} (?:run|execute) ${CODES}`, neverRuns],
  [
    `${NEVER} (?:use|add|call) ${CODES}`,
    (codes) => codes.every((code) => COMMAND.test(code)) ? neverRuns(codes) : neverAdds(codes),
  ],
  [`always run (?<codes>\`[^\`]+\`)`, (commands) => ({ runs: commands })],
  [`(?:always )?run (?<codes>\`[^\`]+\`) ${FINISHING}`, runsLast],
  [`${FINISHING},? (?:always )?run (?<codes>\`[^\`]+\`)`, runsLast],
  [`${CODES} must (?:always )?(?:pass|succeed)(?: ${FINISHING})?`, passes],
  [`(?:always )?(?:make sure|ensure)(?: that)? ${CODES} (?:pass(?:es)?|succeeds?)(?: ${FINISHING})?`, passes],
];

export function testFor(sentence: string): Test | undefined {
  const plain = sentence.replace(/(`[^`]*`)|\*\*|__/g, "$1").replace(/^(important|note): |^(please|you) |[.!]$/gi, "");
  for (const [form, test] of FORMS) {
    const codes = new RegExp(`^${form}${REASON}$`, "i").exec(plain)?.groups?.codes;
    if (codes) return test(inBackticks(codes));
  }
  return undefined;
}

/** As in .gitignore, a name with no folder counts at any depth, and a name may be a folder. */
function globsFor(path: string): string[] {
  const anchored = path.replace(/^\.?\//, "");
  const glob = /\/./.test(path) ? anchored : `**/${anchored}`;
  return /[/*]$/.test(glob) ? [glob] : [glob, `${glob}/`];
}

function neverRuns(commands: string[]): Test {
  return { never_runs: commands };
}

function neverAdds(texts: string[]): Test {
  const whole = (text: string): string =>
    literalPattern(text.replace(/\(\)$/, "(")).replace(/^(?=\w)/, "\\b").replace(/(?<=\w)$/, "\\b");
  return { never_adds: texts.map(whole).join("|"), in: ["**/!(*.md|*.rst|*.txt|*.lock)"] };
}

function runsLast(commands: string[]): Test {
  return { runs: commands, after_last_change: true };
}

function passes(commands: string[]): Test {
  return { passes: commands.join(" && ") };
}
