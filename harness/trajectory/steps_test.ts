import assert from "node:assert/strict";
import { cacheBreaksOf } from "../analysis/cache_breaks.ts";
import { recordOf } from "../results/record.ts";
import { assistant, reply } from "../testing/scripted.ts";
import { TrajectoryBuilder } from "./builder.ts";
import { compactionsOf } from "./compactions.ts";
import { trajectoryOf } from "./recorder.ts";
import { messagesOf } from "./trajectory.ts";

/** As a source that holds only each request's messages gives it. */
function trajectoryOfRequests(history, inputs) {
  const builder = new TrajectoryBuilder();
  for (const [position, input] of inputs) {
    for (const message of history.slice(builder.trajectory.history.length, position)) builder.add(message);
    builder.send(input.map((message) => builder.store(message)));
    builder.addCall({ role: "agent", model: "m", reply: reply(assistant("")) });
  }
  return builder.trajectory;
}

Deno.test("with no cause given, a changed history is a compaction, and a changed system prompt is only a cache break", () => {
  const system = (content) => ({ role: "system", content });
  const user = (content) => ({ role: "user", content });
  const history = [
    system("9:00"),
    user("one"),
    assistant("1"),
    user("two"),
    assistant("2"),
    user("three"),
    assistant("3"),
  ];
  const trajectory = trajectoryOfRequests(history, [
    [2, history.slice(0, 2)],
    [4, [system("9:01"), ...history.slice(1, 4)]],
    [6, [system("9:01"), user("Summary"), user("three")]],
    [7, [system("9:01"), user("Summary"), user("three"), assistant("3")]],
  ]);
  const text = (hashes) => messagesOf(trajectory, hashes).map(({ content }) => content).join();
  assert.deepEqual(
    compactionsOf(trajectory).map(({ step, removed, added }) => [step.number, text(removed), text(added)]),
    [[3, "one,1,two,2", "Summary"]],
  );
  assert.deepEqual(
    cacheBreaksOf(trajectory).map(({ step, message, cause, cost_usd }) => [step, message, cause, cost_usd]),
    [[2, 0, "system prompt", null], [3, 1, "compaction", null]],
  );
});

Deno.test("a new conversation is neither a compaction nor a cache break", () => {
  const turn = (content) => [
    { type: "message", message: { role: "user", content } },
    { type: "request" },
    { type: "call", purpose: "agent", reply: reply(assistant("")) },
  ];
  const trajectory = trajectoryOf([...turn("one"), { type: "conversation" }, ...turn("two")], { defaultModel: "m" });
  assert.deepEqual([compactionsOf(trajectory), cacheBreaksOf(trajectory)], [[], []]);
});

Deno.test("a record's trail places a compaction among the calls that a model answered", () => {
  const unanswered = [{ type: "request" }];
  const answered = [{ type: "request" }, { type: "call", purpose: "agent", reply: reply(assistant("")) }];
  const trajectory = trajectoryOf([
    { type: "message", message: { role: "user", content: "Go." } },
    ...unanswered,
    ...answered,
    { type: "rewrite", cause: "summary", view: [{ role: "user", kind: "summary", content: "Summary" }] },
    ...answered,
  ], { defaultModel: "m" });
  const { steps, trail } = recordOf({ trajectory, stop: "done", checks: [], constraints: [] }, {});
  assert.deepEqual([steps, trail.rewrites], [2, [2]]);
});
