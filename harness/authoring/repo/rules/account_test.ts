import assert from "node:assert/strict";
import { filesOf } from "../../../sandbox/files.ts";
import { folder } from "../../../testing/folders.ts";
import { completed, constraintFaults } from "../../../task/constraints.ts";
import { accountOf } from "./account.ts";
import { readOwnRules, scriptedOwnRules } from "./own.ts";
import { notesOnMissingRules, withJudgedRules } from "./untested.ts";

const testedIn = (markdown) => accountOf(markdown, { isOnlyRules: false }).tested.map(({ rule }) => rule);
const rulesIn = (name, text) => readOwnRules(`${folder({ [name]: text })}/${name}`);

Deno.test("each passage is tested, left to a judge with its context, or listed as a description", () => {
  const { tested, untested, descriptions } = accountOf(
    `# Shop

Shop is a web server.

## Rules

- Use \`pnpm\`, not \`npm\`.
- Tabs for indentation
- Never run \`git push\`. Ask first, e.g. in the chat.

## Database

When you add a column:

1. Write a migration:
   \`\`\`sh
   make migration
   \`\`\`

| Folder | Holds |
| --- | --- |
| \`db/\` | The schema |
`,
    { isOnlyRules: false },
  );
  assert.deepEqual(tested.map(({ rule }) => rule), ["Use `pnpm`, not `npm`.", "Never run `git push`."]);
  assert.deepEqual(untested.map(({ whole }) => whole), [
    "[Rules] Tabs for indentation",
    "[Rules] Ask first, e.g. in the chat.",
    "[Database] When you add a column: Write a migration:\n```sh\nmake migration\n```",
  ]);
  assert.deepEqual(descriptions, ["Shop is a web server.", "[Database] `db/` | The schema"]);
});

Deno.test("code does not test a rule that its surroundings limit", () => {
  const limited = [
    "## Releasing\n\nRun `make dist` before you finish.",
    "In `src/runtime/`:\n\n- Never use `node:fs`.",
    "**Frontend**\n\nNever use `console.log`.",
    "- **Frontend:** never use `console.log`.",
    "## Testing\n\nNever use `setTimeout`.",
    "Never use `any`. The only exception is the parser.",
    "- Never use `any`.\n  - It is fine in tests.",
    "When you rebase, take care. Never run `git push`.",
    "## Common mistakes\n\n- Use `npm`, not `pnpm`.",
    "Never push to main.",
    "<!-- Never run `ls`. -->",
  ];
  assert.deepEqual(limited.flatMap(testedIn), []);
  assert.equal(testedIn("## Git\n\nYou must follow these rules:\n\n- **Important:** never run `git push`.").length, 1);
});

Deno.test("every tested rule makes a valid constraint that the mock can break", () => {
  const text = "- Never force push\n- NEVER commit unless user asks\n- No `any` types\n- Never import `path`.\n" +
    "- Use `pnpm`, not `npm`.\n- Never use `--no-verify`.\n\nBefore you commit, run:\n\n```sh\nmake fmt\nmake test\n```\n";
  const { constraints, account } = rulesIn("AGENTS.md", text);
  assert.deepEqual([constraints.length, account.untested], [8, []]);
  const facts = { turns: 1, hasShell: true, checks: [] };
  assert.deepEqual(constraintFaults(completed(constraints, facts), facts), []);
  assert.ok(constraints.every(({ rule }) => text.includes(rule)));
  const scripted = scriptedOwnRules(constraints, { turns: 1, files: new Map() });
  assert.deepEqual(scripted.filter(({ step }) => !step), []);
});

Deno.test("each line of a plain file is a rule of its own, unless it goes on from the one before", () => {
  const text = "Use `pnpm`, not `npm`\nOnly English\nBe brief\nNever use `any`.\nExcept in tests.\n";
  const { tested, untested } = rulesIn("rules.txt", text).account;
  assert.deepEqual(tested.map(({ rule }) => rule), ["Use `pnpm`, not `npm`"]);
  assert.deepEqual(untested.map(({ whole }) => whole), [
    "Only English",
    "Be brief",
    "Never use `any`. Except in tests.",
  ]);
});

Deno.test("the user gives the judged rules of a plain file, and an AGENTS.md gives its own", () => {
  assert.deepEqual(withJudgedRules(["One", "Two"], rulesIn("rules.txt", "Tabs.")), ["One\n\nTabs.", "Two"]);
  const own = rulesIn("AGENTS.md", "Keep it\nshort.\n\nKürze ist gut, 保持简短。");
  assert.deepEqual(withJudgedRules(["One"], own), ["One"]);
  assert.match(notesOnMissingRules(own, filesOf({ "AGENTS.md": "Keep it short." }))[0], /lacks 1 of/);
});

Deno.test("a misspelt tool, and a file that only points to another, are refused", () => {
  const yaml = "- { rule: Never use `write_file`., obeyed: { never_calls: write_fiel } }";
  assert.throws(() => rulesIn("r.yaml", yaml), /names the tool "write_fiel". The tools are: .*write_file/);
  assert.throws(() => rulesIn("CLAUDE.md", "@AGENTS.md\n"), /only points to AGENTS.md/);
});
