import assert from "node:assert/strict";
import { assistant, reply } from "../testing/scripted.ts";
import { itemHash } from "../trajectory/hashes.ts";
import { messagesOf } from "../trajectory/trajectory.ts";
import { cacheBreaksOf } from "./cache_breaks.ts";
import { compactionsOf } from "./compactions.ts";

/** A trajectory as a source with no hints would give it: only each request's messages, and its reply. */
function trajectoryOfRequests(history, inputs) {
  const items = new Map([...history, ...inputs.flatMap(([, input]) => input)].map((item) => [itemHash(item), item]));
  const calls = inputs.map(([position, input]) => ({
    role: "agent",
    model: "m",
    thread: "main",
    position,
    input: input.map(itemHash),
    tools: null,
    reply: reply(assistant("")),
    hints: {},
  }));
  return {
    items,
    calls,
    models: {},
    history: history.map((item) => ({ item: itemHash(item), thread: "main" })),
    changes: [],
    touches: [],
  };
}

Deno.test("with no hints, a changed history is a compaction, and a changed system prompt is only a cache break", () => {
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
