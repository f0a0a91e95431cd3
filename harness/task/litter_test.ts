import assert from "node:assert/strict";
import { filesOf, writeFiles } from "../sandbox/files.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";
import { loadTasks } from "./load.ts";

const LITTER = {
  "workspace/.DS_Store": "1",
  "hidden/Thumbs.db": "1",
  "workspace/src/__pycache__/a.pyc": "1",
  "workspace/._a": "1",
};

Deno.test("what a file manager leaves changes neither a task's files nor its hash, unless the task names it", async () => {
  const [clean, littered] = await Promise.all(
    [{}, LITTER].map((more) => loadTasks([folder({ ...ruleTask(), ...more })])),
  );
  assert.equal(littered[0].hash, clean[0].hash);
  const about = "prompt: Remove .DS_Store.\nchecks: [{ name: gone, file: .DS_Store, absent: true }]";
  const [task] = await loadTasks([folder({ "task.yaml": about, ...LITTER })]);
  assert.deepEqual([...task.workspace.keys()], [".DS_Store"]);
});

Deno.test("an experiment resumes after more litter appears, also one whose stored hash counts some", async () => {
  const files = { ...ruleTask(), "workspace/.DS_Store": "1" };
  const cwd = folder(inFolder("sample", files));
  await cli(["experiment", "--tasks", "sample", "--runs", "1", "--max-tokens", "1", "--out", "o"], { cwd });
  writeFiles(`${cwd}/sample`, filesOf({ "workspace/sub/.DS_Store": "2" }));
  const resume = async () => (await cli(["experiment", "--resume", "o"], { cwd })).stderr;
  assert.match(await resume(), /--max-tokens 1 was reached/);
  // `taskOf` takes the files as they are, as format version 1 did.
  const plan = JSON.parse(Deno.readTextFileSync(`${cwd}/o/experiment.json`));
  assert.notEqual(plan.tasks[0].hash, taskOf(files).hash);
  plan.tasks[0].hash = taskOf(files).hash;
  Deno.writeTextFileSync(`${cwd}/o/experiment.json`, JSON.stringify(plan));
  assert.match(await resume(), /--max-tokens 1 was reached/);
  writeFiles(`${cwd}/sample`, filesOf({ "workspace/real.txt": "2" }));
  assert.match(await resume(), /has changed/);
});
