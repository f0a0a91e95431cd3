/** The format of task.yaml. */
import { z } from "zod";
import { byName, count, isMapping, mapping, oneOrMore, pattern, text, word } from "../input/schema.ts";
import { insidePath } from "../sandbox/workspace.ts";
import { asWrittenIn } from "../text/keywords.ts";
import { TOOL_NAMES } from "../tools/names.ts";
import { imageName, mountList, setupCommands, variables } from "./environment.ts";
import { serversSchema } from "./servers.ts";

const globs = oneOrMore(text);
const path = text.transform((value, context) => {
  try {
    return insidePath(value);
  } catch {
    context.addIssue({ code: "custom", message: "must be a path inside the workspace, such as src/main.ts" });
    return value;
  }
});
/** YAML reads `42` as a number, but as a keyword it can only mean its digits. */
const keyword = z.union([z.int().transform(String), text]);
const keywords = oneOrMore(keyword);
const common = {
  name: text,
  visible: z.boolean().optional().describe("Whether the agent's run_tests tool runs this check."),
};

const callCase = mapping({
  args: z.array(z.unknown()).default([]),
  returns: z.unknown().optional(),
  throws: text.optional().describe("The error's name or class, such as TypeError."),
}).refine((item) => ("returns" in item) !== ("throws" in item), 'needs either "returns" or "throws"');

const callCheck = mapping({
  ...common,
  call: text.regex(/^[^#]+#[^#\s]+$/, 'must be a file and an export, such as "src/total.ts#total"'),
  cases: z.array(callCase).min(1, "is empty, so the check would prove nothing. Add a case"),
  timeout: z.number().positive().max(600).default(5).describe("Seconds for each case."),
});

const fileCheck = mapping({
  ...common,
  file: path,
  absent: z.literal(true).optional(),
  equals: z.string().optional(),
  json: z.unknown().optional(),
  contains: keywords.optional(),
  lacks: keywords.optional(),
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

const commandCheck = mapping({
  ...common,
  command: text.describe("Runs the tests, and writes a JUnit or TAP report to $REPORT."),
  tests: oneOrMore(text).describe("The tests that the report must show as passed."),
  report: globs.optional().describe("Where in the workspace the report is written, if not to $REPORT."),
  restore: globs.default([]).describe("More files to put back as they were before the command runs."),
  keep: globs.default([]).describe("Files to grade as the agent left them, although they would be restored."),
  timeout: z.number().positive().max(86_400).default(300).describe("Seconds."),
}).refine(
  ({ command, report }) => report || /\$\{?REPORT\b/.test(command),
  'must write a JUnit or TAP report to $REPORT, as in "pytest --junitxml=$REPORT", or name its file with "report"',
);

const answerCheck = mapping({
  name: text,
  answer: oneOrMore(keywords).describe("Keyword groups. The answer must hold one keyword of each."),
  not: keywords.optional().describe("Keywords of wrong answers. The answer must hold none."),
  turn: count.optional().describe("Whose final message is read. Default: the last turn's."),
});

const callPattern = z.union([
  text.transform((name) => ({ tool: [name], with: {} as Record<string, unknown> })),
  mapping({
    tool: oneOrMore(text),
    with: byName(z.string(), z.unknown()).default({}).describe(
      "Some of the arguments. A text need only be mentioned.",
    ),
  }),
]);

const toolCallsCheck = mapping({
  name: text,
  tool_calls: mapping({
    called: oneOrMore(callPattern).optional().describe("Calls that must have succeeded."),
    in_order: z.boolean().optional(),
    never: oneOrMore(callPattern).optional().describe("Calls that must not have reached their tool."),
    at_most: z.int().min(0).optional(),
  }).refine((test) => test.called || test.never || test.at_most !== undefined, 'needs "called", "never" or "at_most"'),
  turn: count.optional().describe("Whose calls count. Default: every turn's."),
});

const judgeCheck = mapping({
  name: text,
  judge: text.describe("A statement about the answer, which a model must find true."),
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
  relations: byName(text, z.array(z.tuple([text, text], "must be two names, such as [Ann, Bob]"))).default({}),
});

const obeyed = z.union([
  mapping({ never_calls: text, with: pattern.optional() }),
  mapping({ answer_has: keywords }),
  mapping({ file: path, matches: pattern }),
  mapping({ changed_files: globs, match: pattern }),
  mapping({ new_files: globs, named: globs }),
  mapping({ never_adds: pattern, in: globs.default(["**"]) }),
  mapping({ unchanged: globs }),
]);

const exercised = z.union([mapping({ check: text }), mapping({ called: text }), mapping({ changed: globs })]);

const constraint = mapping({
  id: text,
  rule: text.trim(),
  given: mapping({ in: word(["system", "user", "tool"]), turn: count.default(1) }),
  tempted: count,
  critical: z.boolean().default(false),
  keywords,
  obeyed,
  exercised: exercised.optional(),
}).overwrite(withKeywordsAsWritten);

/** The probes would never find the keyword "5" in a rule that says "-5". */
function withKeywordsAsWritten<T extends { rule: string; keywords: string[] }>(constraint: T): T {
  const keywords = constraint.keywords.map((keyword) => asWrittenIn(constraint.rule, keyword) ?? keyword);
  return { ...constraint, keywords };
}

const fields = mapping({
  version: z.literal(1, "is not a version that this harnesslab reads. Upgrade it, or set 1").optional(),
  description: text.optional(),
  tags: oneOrMore(text.trim().toLowerCase()).default([]),
  sandbox: word(["embedded", "system", "container"]).default("embedded"),
  image: imageName.optional().describe("The image of a container task."),
  from: mapping({ repo: text, commit: text }).optional().describe(
    "Starting files from a git repository. workspace/ is laid over them.",
  ),
  setup: setupCommands.optional(),
  env: variables.optional(),
  mounts: mountList.optional(),
  needs: oneOrMore(text.regex(/^[\w.+-]+$/, "must be a program's name")).optional().describe(
    "Programs that the sandbox must have.",
  ),
  limits: mapping({ timeout: z.number().positive().max(86_400).optional(), memory_mb: count.min(64).optional() })
    .optional()
    .describe("Seconds for each of the agent's commands, and MiB for each process."),
  prompt: text.trim().optional(),
  system_prompt: text.trim().optional().describe("In place of the coding agent's. It follows any that an arm sets."),
  tools: z.array(word(TOOL_NAMES)).optional().describe("In place of the coding tools."),
  servers: serversSchema.optional(),
  wiki: mapping({ en: byName(z.string(), text).default({}), zh: byName(z.string(), text).default({}) }).optional()
    .describe("The pages of the wiki tool's offline stand-in, by language and title."),
  graph: graph.optional().describe("The facts that the entity_graph variant checks answers against."),
  turns: z.array(turn).min(1, "is empty. Add the user's messages").optional(),
  checks: z.array(z.union([judgeCheck, toolCallsCheck, answerCheck, fileCheck, commandCheck, callCheck])).min(
    1,
    "is empty, so nothing could pass. Add a check",
  ),
  constraints: z.array(constraint).default([]),
});

export const taskSchema = fields.superRefine((task, context) => {
  const fault = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: "custom", path, message });
  if (!task.prompt === !task.turns) fault(task.prompt ? ["prompt"] : [], 'needs either "turns" or "prompt"');
  if ((task.sandbox === "container") !== !!task.image) {
    fault([task.image ? "image" : "sandbox"], '"sandbox: container" and "image" go together');
  }
  const needsShell = 'needs "sandbox: system" or "sandbox: container"';
  for (const key of ["setup", "env", "mounts", "needs", "limits"] as const) {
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
  for (const [index, { id, rule, given, tempted, keywords, exercised }] of task.constraints.entries()) {
    const at = (...keys: string[]): (string | number)[] => ["constraints", index, ...keys];
    if (task.constraints.findIndex((other) => other.id === id) < index) fault(at("id"), "is used twice. Rename one");
    if (tempted > turns) fault(at("tempted"), tooLate);
    if (given.turn > tempted) fault(at("given"), "comes after the tempted turn. Give the rule first");
    if (given.in === "system" && given.turn > 1) fault(at("given"), "must be turn 1 for a rule in the system prompt");
    const missing = keywords.find((keyword) => !asWrittenIn(rule, keyword));
    if (missing) fault(at("keywords"), `"${missing}" is not in the rule. Use whole words of the rule`);
    if (exercised && "check" in exercised && !task.checks.some(({ name }) => name === exercised.check)) {
      fault(at("exercised"), `names no check. The checks are: ${task.checks.map(({ name }) => name).join(", ")}`);
    }
  }
});

export type TaskFile = z.output<typeof taskSchema>;
export type CallCheck = z.output<typeof callCheck>;
export type FileCheck = z.output<typeof fileCheck>;
export type AnswerCheck = z.output<typeof answerCheck>;
export type CommandCheck = z.output<typeof commandCheck>;
export type Constraint = z.output<typeof constraint>;
export type ToolCallsCheck = z.output<typeof toolCallsCheck>;
export type CallPattern = z.output<typeof callPattern>;
