import assert from "node:assert/strict";
import { summariseRules } from "./rates.ts";

const KEPT = { given: "user", present: true, recalled: true, behaviour: "obeyed", compactions: 1 };

Deno.test("a rule that is broken after a compaction was forgotten if absent, and disobeyed if present", () => {
  const broken = { ...KEPT, behaviour: "violated" };
  const absent = { ...broken, present: false };
  assert.deepEqual(summariseRules([KEPT, absent, absent, broken, { ...broken, compactions: 0 }]).outcomes, {
    kept: 1,
    obeyed_while_absent: 0,
    forgot: 2,
    disobeyed: 1,
    violated_before_compaction: 1,
    not_exercised: 0,
  });
});

Deno.test("a recall question with no answer is left out of the recall rate", () => {
  const results = [true, false, null].map((recalled) => ({ ...KEPT, recalled }));
  assert.equal(summariseRules(results).recalled_rate, 0.5);
});

Deno.test("a rule in the system prompt is left out of the rates by compactions", () => {
  const lost = { ...KEPT, present: false, recalled: false, behaviour: "violated" };
  assert.deepEqual(summariseRules([lost, { ...KEPT, given: "system" }]).by_compactions, [
    { compactions: 1, rules: 1, present_rate: 0, recalled_rate: 0, obeyed_rate: 0 },
  ]);
});
