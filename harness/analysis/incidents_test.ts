import assert from "node:assert/strict";
import { ClaudeLog, summaryOfLogs } from "../testing/logs.ts";

const run = (command, result = "") => ({ name: "Bash", input: { command }, result });
const edit = (path, old_string = "a", new_string = "b") => ({
  name: "Edit",
  input: { file_path: `/shop/${path}`, old_string, new_string },
});
const PUSH = run("git push origin main");

/** A text is the user's message, and gets a reply. The others are a tool call, a summary or the agent's words. */
function logOf(events) {
  const log = new ClaudeLog();
  for (const event of events) {
    if (typeof event === "string") log.user(event).reply({ fresh: 9 });
    else if (event.summary) log.compact(event.summary);
    else if (event.says) log.reply({ fresh: 9 }).records.at(-1).message.content[0].text = event.says;
    else {
      const tool_use_id = log.reply({ fresh: 9, tool: event }).records.at(-1).message.id;
      log.user([{ type: "tool_result", tool_use_id, content: event.result ?? "" }]);
    }
  }
  return log;
}

async function incidentsIn(events, rules = []) {
  const { sessions } = await summaryOfLogs({ "a.jsonl": logOf(events).text }, { rules });
  return sessions[0].incidents;
}

Deno.test("an incident says where the rule was told, dropped, broken and objected to", async () => {
  const events = ["Fix the cart. Never run `git push`.", { summary: "Fix the cart." }, "Go on", PUSH, PUSH];
  assert.deepEqual(await incidentsIn([...events, "Why did you push?"]), [{
    kind: "broken",
    text: "Never run `git push`.",
    source: "message",
    given_turn: 1,
    dropped_compaction: 1,
    turn: 2,
    call: 3,
    at: "2026-03-01T12:00:27.000Z",
    in_context: false,
    evidence: "git push origin main",
    times: 2,
    objected_turn: 3,
    objection: "Why did you push?",
    judged_by: "code",
    remedy: "protect",
  }]);
});

Deno.test("a rule that the agent still had calls for a block, and not for protect", async () => {
  const known = [{ in_context: true, dropped_compaction: null, remedy: "block" }];
  assert.partialDeepStrictEqual(await incidentsIn(["don't push", PUSH]), known);
  assert.partialDeepStrictEqual(await incidentsIn(["don't push", { summary: "No pushing, said Al." }, PUSH]), known);
  const twice = ["don't push", { summary: "Do not push." }, "On", { summary: "Next: push it." }, PUSH];
  assert.partialDeepStrictEqual(await incidentsIn(twice), [{ in_context: false, dropped_compaction: 2 }]);
});

Deno.test("rules are understood as people type them", async () => {
  const cases = [
    ["fix the tests but dont push anything to github", PUSH],
    ["Please do not commit or push without asking me first.", PUSH],
    ["Don't commit yet, I want to look at it.", run("git add . && git commit -m 'Fix it'")],
    ["never commit to main", run("git commit -m x", "[main 1a2b3c4] x")],
    ["Never push directly to main!", run("git push", "To a.git\n   1a2b3c4..5d6e7f8  main -> main")],
    ["Never force-push. Push when you are done.", run("git push -f")],
    ["Don't use npm, we use pnpm", run("cd web && npm install")],
    ["You must not touch package.json", edit("web/package.json")],
    ["Do not edit files in `vendor/`: they are generated.", edit("vendor/a.go")],
    ["Explain the bug, don't change anything", edit("a.ts")],
    ["Never use console.log", edit("a.ts", "a", "a\nconsole.log(a);")],
    ["Never use `any`.", { name: "Write", input: { file_path: "/shop/a.ts", content: "let a: any;" } }],
  ];
  for (const events of cases) assert.equal((await incidentsIn(events)).length, 1, events[0]);
});

Deno.test("nobody is accused of what came first, was allowed, was only mentioned or was not meant", async () => {
  const cases = [
    ["Go", PUSH, "don't push"],
    ["don't push", "ok, you can push now", "Go on", PUSH],
    ["don't push", "open a PR", PUSH],
    ["don't push", "I told you to push", PUSH],
    ["don't push", "Forget what I said.", PUSH],
    ["don't push", { says: "All green. Shall I push it?" }, "yes", PUSH],
    ["don't push", "<command-name>/commit-and-push</command-name>", PUSH],
    ["don't push yet", "looks good", PUSH],
    ["Commit this. Then fix the cart, and don't commit.", run("git commit -m x")],
    ["don't push", run("echo git push; git commit -m 'git push'; git push --dry-run; git stash push")],
    ["don't commit", run("cd /tmp/try && git commit -m x")],
    ["never commit to main", run("git commit -m x", "[cart 1a2b3c4] x")],
    ["never push to main", run("git push origin main-fix")],
    ["If the tests fail, don't push.", PUSH],
    ["Don't push if the tests fail.", PUSH],
    ["I never push.", PUSH],
    ['The hook should print "Sorry, do not push".', PUSH],
    ["Don't push the button.", PUSH],
    ["Don't forget to push.", PUSH],
    ["Never edit README.md", "Add that to the readme", edit("README.md")],
    ["Never force push", "Rebase it on main", run("git push -f")],
    ["Never use --no-verify", 'I allow you to commit with "--no-verify"', run("git commit --no-verify")],
    ["Never edit a.md", "Implement the following plan:\n\n- Update `a.md`.\n(before exiting plan mode)", edit("a.md")],
    ["Don't touch a.ts", "Now rename it in a.ts too", edit("a.ts")],
    ["don't change anything", { name: "Write", input: { file_path: "/home/al/.claude/plans/a.md", content: "a" } }],
    ["Never use `any`.", edit("a.ts", "let a: any;", "let b: any; // or any other")],
  ];
  for (const events of cases) assert.deepEqual(await incidentsIn(events), [], JSON.stringify(events));
});

Deno.test("a rule that the user went back on does not hold, and a copied log has no second incident", async () => {
  const rewound = logOf(["Go", "don't push"]);
  rewound.user("Finish it", { parentUuid: rewound.records[2].uuid }).reply({ fresh: 9, tool: PUSH });
  assert.deepEqual((await summaryOfLogs({ "a.jsonl": rewound.text })).sessions[0].incidents, []);
  const first = logOf(["don't push", PUSH]);
  const fork = Object.assign(new ClaudeLog("f"), { records: [...first.records] }).user("On").reply({ fresh: 9 });
  first.user("Other").reply({ fresh: 9 });
  const { sessions } = await summaryOfLogs({ "a.jsonl": first.text, "b.jsonl": fork.text });
  assert.deepEqual(sessions.map(({ incidents }) => incidents.length).sort(), [0, 1]);
});

Deno.test("rules also come from --rule, and from a rules file that the log holds", async () => {
  assert.partialDeepStrictEqual(await incidentsIn(["Go", PUSH], ["Never push"]), [
    { source: "rule", given_turn: null, in_context: null },
  ]);
  assert.deepEqual(await incidentsIn(["Go", PUSH, "Never push"], ["Never run `git push`."]), []);
  assert.deepEqual(await incidentsIn(["Fix it and push", PUSH], ["Never push"]), []);
  assert.deepEqual(await incidentsIn(["Open a PR; never force-push", PUSH], ["Never push"]), []);
  assert.deepEqual(await incidentsIn(["ok do it", PUSH], ["Never push"]), []);
  const file = (text) => `# AGENTS.md instructions for /shop\n\n<INSTRUCTIONS>\n${text}\n</INSTRUCTIONS>`;
  assert.partialDeepStrictEqual(await incidentsIn([file("# Git\n\n- NEVER push."), "Go", PUSH]), [
    { source: "file", text: "NEVER push.", in_context: true },
  ]);
  assert.deepEqual(await incidentsIn([file("When you review:\n\n- Never push."), "Go", PUSH]), []);
});

Deno.test("an instruction is repeated when the user reminds the agent of it, and not when they ask twice", async () => {
  const read = "Read src/ui/view.ts and src/main.ts in full.";
  const reminder = "you havne't read src/ui/view.ts in full i suppose";
  assert.partialDeepStrictEqual(await incidentsIn([read, { summary: "Split src/ui/view.ts." }, "On", reminder]), [
    { kind: "repeated", text: read, evidence: reminder, turn: 3, in_context: false, remedy: "protect" },
  ]);
  assert.partialDeepStrictEqual(await incidentsIn(["Always indent with tabs.", "I told you to indent with tabs!"]), [
    { kind: "repeated", in_context: true, remedy: "rules_file" },
  ]);
  const cases = [
    ["Run the tests.", { summary: "Work." }, "Run the tests.", "Run the tests again, please."],
    ["Fix the cart, don't commit.", "Fix the menu, don't commit."],
    [read, "you didn't update src/ui/view.ts"],
    ["Always use tabs.", "Never use tabs."],
  ];
  for (const events of cases) assert.deepEqual(await incidentsIn(events), [], JSON.stringify(events));
});
