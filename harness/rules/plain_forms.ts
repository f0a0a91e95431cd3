/** Prohibitions as people type them, such as "don't push", put into the words that `testFor` knows. */

/** A branch is not in a command, so it is given apart. */
export interface PlainRule {
  readonly sentence: string;
  readonly branch?: string;
}

const OBJECT = "(?: (?:it|this|that|them|these|anything|(?:the |any |your |my )?(?:changes|code|commits?|branch)))?";
const REMOTE = "(?: (?:up )?to (?:the )?(?:github|gitlab|remote|origin|upstream))?";
const BRANCH = "(?: directly| straight)? (?:to|on|onto|into) (?:the )?`?(?<branch>main|master|develop|trunk)`?" +
  "(?: branch)?(?: directly)?";
const PROGRAM = "git|gh|npm|npx|pnpm|yarn|pip3?|uv|poetry|rm|sudo|curl|wget|docker|kubectl|terraform|pytest";
/** It has a slash or an ending. */
const PATH = "@?(?<path>[\\w.*-]*(?:/[\\w.*-]*)+|[\\w.*-]*\\.[a-z]\\w*)";
const CHANGE = "(?:edit|modify|change|touch)";
const TEST_COMMANDS = ["npm test", "pnpm test", "yarn test", "pytest", "go test", "cargo test", "deno test"];

type Groups = Readonly<Record<string, string>>;

/** Each stands after "never" or "don't". */
const FORMS: readonly (readonly [string, (groups: Groups) => string])[] = [
  [`(?:git )?(?<verb>push|commit)${OBJECT}${BRANCH}`, ({ verb }) => runs(`git ${verb!.toLowerCase()}`)],
  [`(?:git )?push${OBJECT}${REMOTE}${OBJECT}`, () => runs("git push")],
  [`force[- ]push${OBJECT}`, () => runs("git push --force", "git push -f", "git push --force-with-lease")],
  [`(?:git )?commit${OBJECT}|(?:make|create) (?:a |any )?commits?`, () => runs("git commit")],
  [`amend(?: the commit)?${OBJECT}`, () => runs("git commit --amend")],
  [`(?<verb>rebase|stash)${OBJECT}`, ({ verb }) => runs(`git ${verb!.toLowerCase()}`)],
  ["(?:open|create) (?:a |the |any )?(?:pr|pull request)s?", () => runs("gh pr create")],
  ["run (?:the |any )?tests", () => runs(...TEST_COMMANDS)],
  [`(?:run|use) (?<command>(?:${PROGRAM})(?: [\\w./-]+){0,3}|--[a-z-]+)`, ({ command }) => runs(command!)],
  [`${CHANGE} (?:(?:anything|(?:any |the )?files?) (?:in|under) |the )?${PATH}(?: folder| directory| file)?`, edits],
  [`${CHANGE} (?:anything (?:in|under) )?the (?<path>[\\w.-]+) (?:folder|directory)`, edits],
  [
    `${CHANGE} (?:anything|any (?:code|files?)|the code)|(?:make|do) (?:any )?(?:code )?(?:changes|edits)|write any code`,
    () => edits({ path: "**" }),
  ],
  ["(?:use|add|call) (?<code>console\\.\\w+|\\w+(?:\\.\\w+)?\\(\\)|@ts-\\w+)", ({ code }) => `Never add \`${code}\``],
];
const PATTERNS = FORMS.map(([form, write]) => ({ pattern: new RegExp(`^(?:${form})$`, "i"), write }));

/** `act` is what is forbidden, such as "push to main". */
export function plainRule(act: string): PlainRule | undefined {
  for (const { pattern, write } of PATTERNS) {
    const match = pattern.exec(act);
    if (!match) continue;
    const { branch } = match.groups ?? {};
    return { sentence: write(match.groups ?? {}), ...branch && { branch: branch.toLowerCase() } };
  }
  return undefined;
}

function runs(...commands: string[]): string {
  return `Never run ${commands.map((command) => `\`${command}\``).join(" or ")}`;
}

function edits({ path }: Groups): string {
  return `Never edit \`${path}\``;
}
