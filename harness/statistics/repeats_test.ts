import assert from "node:assert/strict";
import { repeatsOf } from "./repeats.ts";

Deno.test("a task with fewer than k runs is left out of pass@k and pass^k", () => {
  const records = [{ task: "a", verdict: "pass" }, { task: "a", verdict: "fail" }, { task: "b", verdict: "pass" }];
  assert.deepEqual(repeatsOf(records, 3), [
    { k: 1, pass_at_k: 0.75, pass_all_k: 0.75 },
    { k: 2, pass_at_k: 1, pass_all_k: 0 },
    { k: 3, pass_at_k: null, pass_all_k: null },
  ]);
});
