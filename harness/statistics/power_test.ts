import assert from "node:assert/strict";
import { sensitivityOf } from "./power.ts";

Deno.test("only tasks with a rule count toward finding a difference in obeyed rate", () => {
  const tasks = [2, 1, 0, 0, 0, 0, 0, 0].map((rules) => ({ rules }));
  const settings = { primary_metric: "obeyed_rate", runs: 3, within_task: false };
  assert.deepEqual(sensitivityOf({ tasks, settings }, 1), { tasks: 2, tasks_needed: 6, detectable_difference: null });
});
