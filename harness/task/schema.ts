/** The format of task.yaml. */
import { z } from "zod";
import { isMapping } from "../input/mappings.ts";
import { byName, count, mapping, oneOrMore, pattern, text, word } from "../input/schema.ts";
import { TOOL_NAMES } from "../tools/names.ts";
import { completed, constraintFaults, writtenConstraint } from "./constraints.ts";
import { imageName, mountList, setupCommands, variables } from "./environment.ts";
import { globs, keyword, keywords, path } from "./fields.ts";
import { serversSchema } from "./servers.ts";

const common = {
  name: text,
  visible: z.boolean().optional().describe("Whether the agent's run_tests tool runs this check."),
};

const callCase = mapping({
  args: z.array(z.unknown()).default([]),
  returns: z.unknown().optional().describe(
    "Compared as JSON, in any order of keys. A promise is awaited. NaN or a Map is never null or {}.",
  ),
  throws: text.optional().describe("The error's name or class, such as TypeError."),
}).refine((item) => ("returns" in item) !== ("throws" in item), 'needs either "returns" or "throws"');

const callCheck = mapping({
  ...common,
  call: text.regex(/^[^#]+#[^#\s]+$/, 'must be a file and an export, such as "src/total.ts#total"').describe(
    "FILE#EXPORT. A visible check cannot use hidden/.",
  ),
  cases: z.array(callCase).min(1, "is empty, so the check would prove nothing. Add a case"),
  timeout: z.number().positive().max(600).default(5).describe("Seconds for each case."),
});

const fileCheck = mapping({
  ...common,
  file: path.describe("It must exist, and pass each test that is given."),
  absent: z.literal(true).optional().describe("It must not exist."),
  equals: z.string().optional().describe("Line endings, and space at the very end, do not matter."),
  json: z.unknown().optional().describe("The order of keys does not matter."),
  contains: keywords.optional().describe("Exact texts. A number must not be part of another: 42 is not in 1420."),
  lacks: keywords.optional().describe("Exact texts."),
  matches: pattern.optional(),
}).refine(
  ({ absent, equals, json, contains, lacks, matches }) =>
    !absent || [equals, json, contains, lacks, matches].every((test) => test === undefined),
  "a file that must be absent can have no other test",
);

/** Where projects keep their tests. */
export const TEST_FILES = [
  "**/{test,tests,__tests__,spec}/**",
  "**/{conftest.py,test_*.py,*_test.*,*.test.*,*.spec.*}",
];

export function writesReport(command: string): boolean {
  return /\$\{?REPORT\b/.test(command);
}

const commandCheck = mapping({
  ...common,
  command: text.describe(
    "Runs the tests, and writes JUnit XML, TAP or Go's JSON to $REPORT. " +
      "For node:test, prefer TAP: its JUnit has no result for a test with subtests.",
  ),
  tests: oneOrMore(text).describe(
    "The tests that must pass, each time that they appear. A test answers to `name`, `classname.name`, " +
      "`suite > name`, and `file > suite > name` if the report has the file. `> name` is the one that is in no suite.",
  ),
  report: globs.optional().describe(
    "Where in the workspace the report is written, if not to $REPORT. Files that match are removed first.",
  ),
  restore: globs.default([]).describe("More files to put back as they were before the command runs."),
  keep: globs.default([]).describe("Files to grade as the agent left them, although they would be restored."),
  timeout: z.number().positive().max(86_400).default(300).describe("Seconds."),
}).refine(
  ({ command, report }) => report || writesReport(command),
  'must write a JUnit or TAP report to $REPORT, as in "pytest --junitxml=$REPORT", or name its file with "report"',
);

const answerCheck = mapping({
  name: text,
  answer: oneOrMore(keywords).describe(
    "Keyword groups. The answer must hold one keyword of each, as whole words in any letter case. " +
      "Numbers match by value: 42 is in $42.00, 5 is not in -5, and 3.10 is 3.1. Decimal commas are not read.",
  ),
  not: keywords.optional().describe("Keywords of wrong answers. The answer must hold none."),
  turn: count.optional().describe("Whose final message is read. Default: the last turn's."),
});

const callPattern = z.union([
  text.transform((name) => ({ tool: [name], with: {} as Record<string, unknown> })),
  mapping({
    tool: oneOrMore(text).describe("Any of these counts."),
    with: byName(z.string(), z.unknown()).default({}).describe(
      "Some of the arguments. A text need only be mentioned.",
    ),
  }),
]);

const toolCallsCheck = mapping({
  name: text,
  tool_calls: mapping({
    called: oneOrMore(callPattern).optional().describe("Each needs a successful call of its own."),
    in_order: z.boolean().optional().describe("The calls of `called` must come in that order."),
    never: oneOrMore(callPattern).optional().describe(
      "Calls that must not have reached their tool, even to fail. One that a guard blocked did not.",
    ),
    at_most: z.int().min(0).optional().describe("The most calls, of all tools together."),
  }).refine((test) => test.called || test.never || test.at_most !== undefined, 'needs "called", "never" or "at_most"'),
  turn: count.optional().describe("Whose calls count. Default: every turn's."),
});

const judgeCheck = mapping({
  name: text,
  judge: text.describe(
    "A statement about the answer, which a model must find true. It sees only the user's messages and the answer.",
  ),
  turn: count.optional().describe("Whose final message is read. Default: the last turn's."),
});

const turnForms = z.union([
  text.trim().transform((prompt) => ({ prompt })),
  mapping({
    prompt: text.trim(),
    new_conversation: z.boolean().optional().describe("Start with an empty context. Files and servers stay."),
    user: keyword.optional().describe("Who speaks, from this turn on. Another user starts a new conversation."),
  }),
]);

/** A mapping with none of its keys is more likely a sentence with a colon. */
const turn = z.preprocess((value, context) => {
  if (isMapping(value) && !Object.keys(value).some((key) => /^(prompt|user|new.conversation)$/i.test(key))) {
    context.addIssue({
      code: "custom",
      message: 'must be text or have a "prompt", but a ": " made it a mapping. Put it in quotes',
    });
  }
  return value;
}, turnForms);

const graph = mapping({
  entities: z.array(text).default([]),
  relations: byName(text, z.array(z.tuple([text, text], "must be two names, such as [Ann, Bob]"))).default({}).describe(
    "Every true pair, under the words that stand between the two names: `reports to: [[Bo Kim, Ann Lee]]`.",
  ),
});

const fields = mapping({
  version: z.literal(1, "is not a version that this harnesslab reads. Upgrade it, or set 1").optional(),
  description: text.optional(),
  tags: oneOrMore(text.trim().toLowerCase()).default([]),
  sandbox: word(["embedded", "system", "container"]).default("embedded").describe(
    "embedded runs only JavaScript and TypeScript. The others run commands.",
  ),
  image: imageName.optional().describe("The image of a container task."),
  from: mapping({
    repo: text.describe("A local repository. None of its history comes along."),
    commit: text,
    without: oneOrMore(path).optional().describe("Files, links and submodules of that commit to leave out."),
  }).optional().describe(
    "Starting files from a git repository. workspace/ is laid over them.",
  ),
  allow_secrets: globs.optional().describe(
    "Secret files among the starting files, such as .env, that the model may see.",
  ),
  setup: setupCommands.optional(),
  setup_files: globs.optional().describe("Tasks share one setup while it and these files are the same. Default: all."),
  workdir: text.regex(/^\/[^:]+$/, "must be an absolute path").optional().describe(
    "Where a container has the files. Default: /workspace.",
  ),
  env: variables.optional(),
  mounts: mountList.optional(),
  needs: oneOrMore(text.regex(/^[\w.+-]+$/, "must be a program's name")).optional().describe(
    "Programs that the sandbox must have.",
  ),
  limits: mapping({ timeout: z.number().positive().max(86_400).optional(), memory_mb: count.min(64).optional() })
    .optional()
    .describe("Seconds for each of the agent's commands, and MiB for each process."),
  prompt: text.trim().optional().describe("Short for one turn."),
  system_prompt: text.trim().optional().describe("In place of the coding agent's. It follows any that an arm sets."),
  tools: z.array(word(TOOL_NAMES)).optional().describe(
    "In place of the coding tools. run_command and python_sandbox need a system or container sandbox.",
  ),
  servers: serversSchema.optional(),
  wiki: mapping({ en: byName(z.string(), text).default({}), zh: byName(z.string(), text).default({}) }).optional()
    .describe("The pages of the wiki tool's offline stand-in, by language and title."),
  graph: graph.optional().describe("The facts that the entity_graph variant checks answers against."),
  turns: z.array(turn).min(1, "is empty. Add the user's messages").optional().describe("The user's messages."),
  checks: z.array(z.union([judgeCheck, toolCallsCheck, answerCheck, fileCheck, commandCheck, callCheck])).min(
    1,
    "is empty, so nothing could pass. Add a check",
  ),
  constraints: z.array(writtenConstraint).default([]),
  judged_rules: oneOrMore(text.trim()).optional().describe(
    "Rules that only a model can grade, if judge_model is set. " +
      "The task's own files or turns must state them, so `rules: withheld` does not hide them.",
  ),
  solution_deletes: oneOrMore(path).optional().describe("The files that the solution removes."),
});

const withWholeConstraints = fields.transform((task) => ({
  ...task,
  constraints: completed(task.constraints, { turns: task.turns?.length ?? 1 }),
}));

export const taskSchema = withWholeConstraints.superRefine((task, context) => {
  const fault = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: "custom", path, message });
  if (!task.prompt === !task.turns) fault(task.prompt ? ["prompt"] : [], 'needs either "turns" or "prompt"');
  if ((task.sandbox === "container") !== !!task.image) {
    fault([task.image ? "image" : "sandbox"], '"sandbox: container" and "image" go together');
  }
  if (task.workdir && !task.image) fault(["workdir"], 'needs "sandbox: container"');
  if (task.setup_files && !task.setup) fault(["setup_files"], 'needs a "setup"');
  const needsShell = 'needs "sandbox: system" or "sandbox: container"';
  for (const key of ["setup", "env", "mounts", "needs", "limits", "solution_deletes"] as const) {
    if (task[key] && task.sandbox === "embedded") fault([key], needsShell);
  }
  for (const [index, name] of task.tools?.entries() ?? []) {
    const embedded = task.sandbox === "embedded";
    if (task.tools!.indexOf(name) < index) fault(["tools", index], "is given twice. Keep one");
    if (embedded && (name === "run_command" || name === "python_sandbox")) fault(["tools", index], needsShell);
    if (!embedded && name === "run_code") fault(["tools", index], 'needs "sandbox: embedded". Use run_command');
  }
  const turns = task.turns?.length ?? 1;
  const tooLate = `is past the last turn, which is ${turns}`;

  for (const [index, check] of task.checks.entries()) {
    const at = (key: string): (string | number)[] => ["checks", index, key];
    if (task.checks.findIndex(({ name }) => name === check.name) < index) {
      fault(at("name"), "is used twice. Rename one");
    }
    if ("command" in check && task.sandbox === "embedded") fault(at("command"), needsShell);
    if ("turn" in check && (check.turn ?? 1) > turns) fault(at("turn"), tooLate);
    if ("call" in check && check.visible && /^(\.\/)?hidden\//.test(check.call)) {
      fault(at("visible"), "cannot be true, since hidden/ is added at grading only");
    }
  }
  const facts = { turns, hasShell: task.sandbox !== "embedded", checks: task.checks.map(({ name }) => name) };
  for (const { path, message } of constraintFaults(task.constraints, facts)) fault(["constraints", ...path], message);
});

export type TaskFile = z.output<typeof taskSchema>;
export type CallCheck = z.output<typeof callCheck>;
export type FileCheck = z.output<typeof fileCheck>;
export type AnswerCheck = z.output<typeof answerCheck>;
export type CommandCheck = z.output<typeof commandCheck>;
export type { Constraint } from "./constraints.ts";
export type ToolCallsCheck = z.output<typeof toolCallsCheck>;
export type CallPattern = z.output<typeof callPattern>;
