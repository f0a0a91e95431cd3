import assert from "node:assert/strict";
import { parse } from "yaml";
import { z } from "zod";
import { configSchema } from "../experiment/settings.ts";
import { jsonSchemaText } from "../input/json_schema.ts";
import { textOf } from "../sandbox/files.ts";
import { builtInFiles, builtInIds } from "../task/built_in.ts";
import { taskSchema } from "../task/schema.ts";
import { cli, ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask } from "../testing/tasks.ts";

Deno.test("init writes a task that passes its audit and runs at once, and overwrites nothing", async () => {
  const cwd = folder();
  assert.match((await cli(["init"], { cwd })).stdout, /deno task verify --tasks my-task/);
  assert.equal((await cli(["verify", "--tasks", "my-task"], { cwd })).code, 0);
  assert.match(
    (await cli(["experiment", "--tasks", "my-task"], { cwd })).stdout,
    /\nfull +3\/3 100% +100% +100% +100%/,
  );
  assert.equal((await cli(["init"], { cwd })).code, 2);
});

Deno.test("a paid run refuses a task that passes untouched, before any call", async () => {
  await using server = standIn(() => refusal(500, "Should not be called"));
  const cwd = folder(inFolder("free", { ...ruleTask(), "workspace/done.txt": "done" }));
  const { code, stderr } = await cli([
    "experiment",
    "--backend",
    "llamacpp",
    "--base-url",
    server.url,
    "--tasks",
    "free",
  ], { cwd });
  assert.match(stderr, /"free": it passes with no work done/);
  assert.deepEqual([code, server.requests.length], [2, 0]);
});

Deno.test("the published schemas are current, take every built-in task, and refuse a misspelt key", () => {
  const published = (name) => Deno.readTextFileSync(`${ROOT}schemas/${name}.schema.json`);
  assert.equal(published("task"), jsonSchemaText(taskSchema, "harnesslab task"), "run: deno task schemas");
  assert.equal(published("config"), jsonSchemaText(configSchema, "harnesslab config"), "run: deno task schemas");
  const [task, config] = ["task", "config"].map((name) => z.fromJSONSchema(JSON.parse(published(name))));
  for (const id of builtInIds()) task.parse(parse(textOf(builtInFiles(id).get("task.yaml")), { merge: true }));
  config.parse({
    tasks: "coding",
    arms: { full: null, b: { strategy: "compact" } },
    prices: { input: 1, cached: 1, output: 1 },
  });
  config.parse({ arms: ["full", { name: "b", strategy: "compact" }] });
  assert.ok(!task.safeParse({ prompt: "a", chekcs: [] }).success && !config.safeParse({ rnus: 1 }).success);
});
