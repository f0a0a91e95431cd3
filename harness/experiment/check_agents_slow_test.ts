import assert from "node:assert/strict";
import { BUILT_IN } from "../context/extensions.ts";
import { UsageError } from "../input/errors.ts";
import { withRunContext } from "../runners/run_context.ts";
import { never, testKeys } from "../testing/experiments.ts";
import { ASK, doneTask, EXAMPLE_AGENT, parsedConfig } from "../testing/external_agents.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap } from "../testing/sandboxes.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, taskOf } from "../testing/tasks.ts";
import { makePlan } from "./plan.ts";
import { preflight } from "./preflight.ts";

const ignore = noBubblewrap();
const WORKING = { command: `${ASK}ask hi` };

/** Gives what the user was told. */
async function check(arm, { task = taskOf(doneTask()), ...config } = {}) {
  const tasks = [task];
  const notes = [];
  const plan = await makePlan(parsedConfig({ ...config, arms: { mine: arm } }), { tasks, extensions: BUILT_IN });
  const options = { root: `${folder()}/workspaces`, signal: never, tell: (note) => notes.push(note) };
  await withRunContext(options, (context) => preflight(plan, { tasks, context, keys: testKeys(plan) }));
  return notes.join("\n");
}

/** A `UsageError` is what makes a command exit with 2. */
async function assertRefused(cause, arm, config) {
  await assert.rejects(check(arm, config), (error) => {
    assert.ok(error instanceof UsageError, error.stack);
    assert.match(error.message, cause);
    return true;
  });
}

Deno.test("an agent's arm that cannot be meant is refused with the cause", async () => {
  await assertRefused(/preset[^]*"?codex/, { agent: "codx" });
  await assertRefused(/has no command/, { agent: { timeout: 5 } });
  await assertRefused(/"temperature" cannot apply/, { agent: WORKING, temperature: 0.5 });
  await assertRefused(/"strategy" cannot apply/, { agent: WORKING, strategy: "compact" });
  await assertRefused(/must be a folder/, { agent: { ...WORKING, files: `${folder()}/missing` } });
  await assertRefused(/could read the answers/, { agent: { ...WORKING, files: folder(inFolder("t", doneTask())) } });
});

Deno.test("a task that needs our tools is refused by name", async () => {
  const task = taskOf(doneTask({ tools: ["read_file", "write_file", "calculator"] }));
  await assertRefused(/"sample" needs our calculator[^]*--skip sample/, { agent: WORKING }, { task });
});

Deno.test("an agent's files and mounts may not show a task's answers", async () => {
  const suite = folder({ "sample/hidden/check.txt": "", "sample/solution/done.txt": "" });
  const task = { ...taskOf(doneTask()), folder: `${suite}/sample` };
  for (
    const shown of [{ mounts: [suite] }, { mounts: [`${task.folder}/hidden`] }, { files: `${task.folder}/solution` }]
  ) {
    await assertRefused(/would show the agent the task's answers/, { agent: { ...WORKING, ...shown } }, { task });
  }
});

Deno.test("the trial finds an agent that cannot work, before any paid call", { ignore }, async () => {
  await using server = standIn(() => refusal(404, "Not found"));
  const config = { backend: "vllm", base_url: `${server.url}/v1`, model: "m" };
  const refused = (cause, agent, more) => assertRefused(cause, { agent, ...more }, config);
  await refused(/never called the gateway\. It exited with 0, and printed: Hi\n.*\$OPENAI_BASE_URL/, {
    command: "echo Hi",
  });
  await refused(/never called the gateway.*exited with 127.*my-agent: command not found/, { command: "my-agent" });
  await refused(/refused its request:\nThe model "large" is not the arm's/, { command: `${ASK}ask hi large` });
  await refused(/Its setup failed: No luck/, { ...WORKING, setup: "echo No luck; false" });
  await refused(/budget of 1000 tokens cannot work.*\nRaise/, { command: `${ASK}ask ${"word-".repeat(2000)}` }, {
    context_budget: 1000,
  });
  await refused(/"command_tools" names act, which it does not have/, { ...WORKING, command_tools: { act: "line" } });
  const constraints = [{ rule: "Never run `git push`.", critical: true, obeyed: { never_runs: ["git push"] } }];
  await assertRefused(/critical rule about commands, and the agent's commands cannot be seen/, { agent: WORKING }, {
    ...config,
    task: taskOf(doneTask({ sandbox: "system", constraints })),
  });
  assert.deepEqual(server.requests, []);

  const command = `${ASK.replace("chat/completions", "responses")}ask hi`;
  await refused(/speaks the responses protocol, and .* has no \/responses/, { command });
  assert.deepEqual(server.requests.map(({ text }) => text), ["{}"]);
});

Deno.test("the trial says when the mock's calls fail, and quotes the first error", { ignore }, async () => {
  assert.equal(await check({ agent: EXAMPLE_AGENT }), "");
  const tools = { write_file: { bash: { command: "put $path" } } };
  assert.match(
    await check({ agent: { ...EXAMPLE_AGENT, tools } }),
    /"mine".*call bash .*put harnesslab-trial\/new.txt.* did not work.*put: (command )?not found\n.*tools: \{ write_file/,
  );
  assert.match(
    await check({ agent: { command: `${ASK}ask "$(cat)"` } }),
    /offered the model no tool.*\n.*reply: \{ text/,
  );
  assert.match(await check({ agent: WORKING }), /did not find the user's message/);
});

Deno.test("the trial says whether an agent with no tools took the files in the mock's reply", { ignore }, async () => {
  const tools = { write_file: { reply: { text: "<file $path>\n$content</file>" } } };
  const command = `${ASK}ask "$(cat)"`;
  assert.match(await check({ agent: { command, tools } }), /reply changed no file\. It was: <file harnesslab-trial/);
  const writing = `${command} | grep -oP '<file \\K[^>]+' | xargs touch`;
  assert.equal(await check({ agent: { command: writing, tools } }), "");
});

Deno.test("the user is told once that an agent is being installed", { ignore }, async () => {
  const notes = await check({ agent: { ...WORKING, setup: "true" } });
  assert.equal(notes.match(/Installing the agent of the arm "mine"/g).length, 1);
});
