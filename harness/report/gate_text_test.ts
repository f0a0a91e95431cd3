import assert from "node:assert/strict";
import { summarise } from "../statistics/summary.ts";
import { resultsOf } from "../testing/records.ts";
import { gateInWords } from "./gate_text.ts";

/** `passes` says whether an episode passes, or gives its verdict. */
function lineFor(design, passes) {
  const results = resultsOf(design, (key) => {
    const result = passes(key);
    return { verdict: result === "error" ? result : result ? "pass" : "fail" };
  });
  return gateInWords(results, summarise(results));
}
const always = () => true;

Deno.test("the gate's line says whether it passed, and why", () => {
  assert.equal(
    lineFor({ tasks: 16, margin: 0.2 }, always),
    "Gate passed: compact is no worse than full, within 20 points.",
  );
  assert.equal(
    lineFor({ tasks: 8 }, ({ arm }) => arm !== "full"),
    "Gate passed: compact is better than full in pass rate.",
  );
  assert.equal(
    lineFor({ tasks: 8 }, ({ arm }) => arm === "full"),
    "Gate failed: compact is worse than full in pass rate.",
  );
  assert.equal(
    lineFor({ tasks: 8, strategies: ["full"] }, always),
    "Gate undecided: there is no arm to compare with a baseline.",
  );
});

Deno.test("the number of tasks that an undecided gate asks for decides it, and one fewer does not", () => {
  for (
    const [margin, passes] of [[0.15, always], [0.1, ({ arm }) => arm === "full"], [
      undefined,
      ({ arm }) => arm !== "full",
    ]]
  ) {
    const line = lineFor({ tasks: 3, margin }, passes);
    const tasks = Number(/^Gate undecided: .* about (\d+) tasks \(now 3\) would decide it\./.exec(line)[1]);
    assert.match(lineFor({ tasks, margin }, passes), /^Gate (passed|failed)/, line);
    assert.match(lineFor({ tasks: tasks - 1, margin }, passes), /^Gate undecided/, line);
  }
});

Deno.test("it asks for runs where luck between runs leaves the gate undecided, and not where the tasks differ", () => {
  // Each arm wins as many tasks as it loses.
  const wins = ({ arm, index }) => index % 2 === Number(arm === "full");
  const design = { tasks: 16, runs: 2, margin: 0.2 };
  assert.match(
    lineFor(design, (key) => wins(key) && key.run === 1),
    /about \d+ tasks \(now 16\) or \d+ runs \(now 2\) would decide it\.$/,
  );
  assert.match(lineFor(design, wins), /about \d+ tasks \(now 16\) would decide it\.$/);
});

Deno.test("an undecided gate says when only a margin or the missing episodes would help", () => {
  assert.match(lineFor({ tasks: 8 }, always), /neither 10000 tasks nor 100 runs would decide it\. .* give --margin\.$/);
  assert.match(
    lineFor({ tasks: 8, margin: 0.2 }, ({ arm, index }) => arm === "full" && index === 0 ? "error" : true),
    /^Gate undecided: compact is not shown to be no worse than full, within 20 points\. First finish 3 episodes with --resume\.$/,
  );
});
