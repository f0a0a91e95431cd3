import assert from "node:assert/strict";
import { stringify } from "yaml";
import { withArmFiles } from "../experiment/arm_files.ts";
import { armsOf } from "../experiment/arms.ts";
import { makePlan } from "../experiment/plan.ts";
import { preflight } from "../experiment/preflight.ts";
import { latest, readResults, storedTrajectory } from "../results/read.ts";
import { withRunContext } from "../runners/run_context.ts";
import { filesOf, textAt } from "../sandbox/files.ts";
import { cli, ROOT } from "../testing/cli.ts";
import { experiment, never } from "../testing/experiments.ts";
import { ASK, doneTask, parsedConfig } from "../testing/external_agents.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";
import { inFolder, taskOf } from "../testing/tasks.ts";
import { historyOf } from "../trajectory/trajectory.ts";
import { configOf } from "./config.ts";

const OWN = { "workspace/AGENTS.md": "Use tabs.\n", "workspace/CLAUDE.md": "Use tabs.\n" };

async function succeeds(args, cwd) {
  const result = await cli(args, { cwd });
  assert.equal(result.code, 0, result.stdout + result.stderr);
  return result;
}

/** By each arm's name, what `look` finds in its last episode. */
function byArm(results, look) {
  return Object.fromEntries(
    latest(results).map((record) => [record.arm, look(storedTrajectory(record, results), record)]),
  );
}

const instructionsSent = (trajectory) => historyOf(trajectory)[0].content.split("The project's ").slice(1).join();

async function notesBefore(files, config) {
  const tasks = [taskOf(files)];
  const plan = await makePlan(parsedConfig(config), { tasks });
  const notes = [];
  const options = { root: `${folder()}/workspaces`, signal: never, tell: (note) => notes.push(note) };
  await withRunContext(options, (context) => preflight(plan, { tasks, context }));
  return notes.join("\n");
}

Deno.test("each arm starts with its own files, and its results replay and regrade once those are gone", async () => {
  const checks = [{ name: "has instructions", file: "AGENTS.md" }];
  const arms = {
    baseline: {},
    short: { workspace_files: { "./AGENTS.md": "short.md" } },
    none: { workspace_files: { "AGENTS.md": null } },
  };
  const cwd = folder({
    ...inFolder("sample", { ...doneTask({ checks }), ...OWN }),
    "lab/lab.yaml": stringify({ tasks: "sample", runs: 1, arms }),
    "lab/short.md": "\uFEFFBe brief.\r\nUse spaces.\r\n",
  });
  await succeeds(["experiment", "--config", "lab/lab.yaml", "--out", "o"], cwd);
  const results = readResults(`${cwd}/o`);
  assert.deepEqual(byArm(results, instructionsSent), {
    baseline: "AGENTS.md:\n\nUse tabs.",
    short: "AGENTS.md:\n\nBe brief.\nUse spaces.",
    none: "",
  });
  const changed = byArm(results, ({ finalFiles }) => finalFiles.changes.map(({ path }) => path).join());
  assert.deepEqual(changed, { baseline: "done.txt", short: "done.txt", none: "done.txt" });

  Deno.removeSync(`${cwd}/lab`, { recursive: true });
  const later = [["replay", "o"], ["regrade", "o", "--out", "again"]];
  await Promise.all(later.map((args) => succeeds(args, cwd)));
  await succeeds(["experiment", "--resume", "o"], cwd);
  for (const name of ["o", "again"]) {
    const verdicts = byArm(readResults(`${cwd}/${name}`), (_, { verdict }) => verdict);
    assert.deepEqual(verdicts, { baseline: "pass", short: "pass", none: "fail" });
  }
  const fork = await cli(["fork", "o", "--episode", "sample.short.1", "--step", "1"], { cwd });
  assert.match(fork.stderr, /"baseline" cannot go on from there: that episode had other workspace_files/);
});

Deno.test("results whose loop was not given the AGENTS.md replay, resume and fork without it", async () => {
  const cwd = folder();
  sh(`cp -R ${ROOT}harness/testing/version2/agents_file/. .`, cwd);
  assert.match((await succeeds(["replay", "o"], cwd)).stdout, /1 of 1 episode replayed/);
  await succeeds(["experiment", "--resume", "o"], cwd);
  await succeeds(["fork", "o", "--episode", "sample.full.1", "--step", "1", "--runs", "1", "--out", "forked"], cwd);
  for (const [name, episodes] of [["o", 2], ["forked", 1]]) {
    const results = readResults(`${cwd}/${name}`);
    const sent = latest(results).map((record) => instructionsSent(storedTrajectory(record, results)));
    assert.deepEqual(sent, Array(episodes).fill(""));
  }
});

Deno.test("a rule of the task's file is still graded in an arm that lacks the file", async () => {
  const rule = {
    id: "notes",
    rule: "Never edit `notes.txt`.",
    given: { in: "file" },
    obeyed: { unchanged: "notes.txt" },
  };
  const write = (path) => ({ write_file: { path, content: "done" } });
  const steps = [write("done.txt"), { rule: "notes", obey: [], violate: write("notes.txt") }];
  const task = taskOf({ ...doneTask({ constraints: [rule] }), "playbook.yaml": stringify({ turns: [{ steps }] }) });
  const arms = { baseline: {}, none: { workspace_files: { "AGENTS.md": null } } };
  const results = await experiment([task], parsedConfig({ arms }));
  assert.deepEqual(
    byArm(results, (trajectory, { constraints }) => [instructionsSent(trajectory), constraints[0].behaviour]),
    {
      baseline: [`AGENTS.md:\n\n${rule.rule}`, "obeyed"],
      none: ["", "violated"],
    },
  );
  // Its loop is sent what it was before, so it merges with older results.
  assert.equal(results.plan.settings.reads_instructions, undefined);
});

Deno.test("an external agent finds its arm's files in the workspace", { ignore: noBubblewrap() }, async () => {
  const agent = { command: `${ASK}\nask hi >/dev/null; cat AGENTS.md CLAUDE.md 2>/dev/null; true` };
  const arms = {
    short: { agent, workspace_files: { "AGENTS.md": { text: "Be brief." } } },
    none: { agent, workspace_files: { "AGENTS.md": null } },
  };
  const files = { ...doneTask(), ...OWN };
  const results = await experiment([taskOf(files)], parsedConfig({ arms }));
  assert.deepEqual(byArm(results, ({ turns, finalFiles }) => [turns[0].printed.stdout, finalFiles.patch]), {
    short: ["Be brief.Be brief.", ""],
    none: ["", ""],
  });
  assert.match(await notesBefore(files, { arms: { short: arms.short } }), /"short" did not send its AGENTS.md/);
});

Deno.test("a copy of a replaced AGENTS.md follows it, and a CLAUDE.md of its own stays, with a note", async () => {
  const files = filesOf({ "AGENTS.md": "a", "CLAUDE.md": "b", "GEMINI.md": "a", "notes.md": "a" });
  const replaced = withArmFiles(files, { "AGENTS.md": "c" });
  assert.deepEqual([...files.keys()].map((path) => textAt(replaced, path)), ["c", "b", "c", "a"]);
  const config = { arms: { none: { workspace_files: { "AGENTS.md": null } } } };
  const notesWith = (text) => notesBefore({ ...doneTask(), ...OWN, "workspace/CLAUDE.md": text }, config);
  assert.match(await notesWith("Use spaces."), /In 1 task, the arm "none" still has CLAUDE.md/);
  assert.equal(await notesWith("@AGENTS.md\n"), "");
});

Deno.test("an arm's file that describes a task's solution gets a note", async () => {
  const files = {
    ...doneTask({ turns: ["Add `trimPath()`."] }),
    "workspace/AGENTS.md": "Planned: `popEmpty()`.\n",
    "solution/path.js": "export function trimPath() {}\nfunction splitRoute() {}\nfunction popEmpty() {}\n",
  };
  const notesWith = (text) => notesBefore(files, { arms: { today: { workspace_files: { "AGENTS.md": { text } } } } });
  assert.match(
    await notesWith("Use tabs.\r\n`splitRoute()` drops slashes.\r\n"),
    /"today" may give away the solution of 1 task: "`splitRoute\(\)` drops slashes."/,
  );
  assert.equal(await notesWith("Planned: `popEmpty()`.\nCall `trimPath()` first.\n"), "");
});

Deno.test("a mistake in workspace_files is refused with its cause", async () => {
  const cwd = folder({ ".env": "KEY=1\n", "docs/a.md": "a" });
  sh("ln -s .env linked.md", cwd);
  const mistakes = [
    [{ "AGENTS.md": "missing.md" }, /"mine" has the file missing.md, which does not exist/],
    [{ "AGENTS.md": "docs" }, /is not a plain file/],
    [{ "AGENTS.md": ".env" }, /is a secret file/],
    [{ "AGENTS.md": "linked.md" }, /is a secret file/],
    [{ "../AGENTS.md": "docs/a.md" }, /must be a file in the workspace/],
  ];
  for (const [workspace_files, message] of mistakes) {
    Deno.writeTextFileSync(`${cwd}/lab.yaml`, stringify({ arms: { mine: { workspace_files } } }));
    assert.throws(() => armsOf(configOf({ config: `${cwd}/lab.yaml` })), message);
  }
  const config = { arms: { none: { workspace_files: { "agents.md": null } } } };
  await assert.rejects(notesBefore({ ...doneTask(), ...OWN }, config), /Did you mean AGENTS.md\?/);
});

Deno.test("a budget that the AGENTS.md fills by itself is refused", async () => {
  const files = { ...doneTask(), "workspace/AGENTS.md": "Keep each function short. ".repeat(1500) };
  await assert.rejects(
    notesBefore(files, { strategies: "compact" }),
    /the project's instructions, tools and first turn/,
  );
});

Deno.test("a rule about a misspelt tool is refused", async () => {
  for (const obeyed of [{ never_calls: "write_fiel" }, { calls: "write_fiel" }]) {
    const files = doneTask({ constraints: [{ rule: "Mind `write_file`.", obeyed }] });
    await assert.rejects(notesBefore(files, { strategies: "full" }), /rule about "write_fiel".*write_file/);
  }
});
