import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import { ClaudeLog, summaryOfLogs } from "../testing/logs.ts";

async function transcriptsOf(files) {
  const { sessions, transcripts } = await summaryOfLogs(files);
  return sessions.map((session) => {
    const { title, packed } = transcripts.get(session);
    return { session, title, events: JSON.parse(gunzipSync(packed).toString()) };
  });
}

Deno.test("a transcript has a long message whole, and only the start of a long command", async () => {
  const message = "A line of a paste.\n".repeat(20_000).trim();
  const tool = { name: "Bash", input: { command: `echo ${"word ".repeat(1000)}` } };
  const [{ events }] = await transcriptsOf({ log: new ClaudeLog().user(message).reply({ written: 2000, tool }).text });
  assert.equal(events[0].text, message);
  assert.deepEqual(events[1].tools, [{ name: "Bash", text: `${tool.input.command.slice(0, 160)}…` }]);
});

Deno.test("a fork is named by its own first message, and its transcript adds up to its own cost", async () => {
  const start = () => new ClaudeLog().user("Add the tax to each invoice").reply({ written: 2000 });
  const original = start().user("Now write the tests for it").reply({ cached: 2000, written: 500 });
  original.user("And the docs").reply({ cached: 2500, written: 100 });
  const fork = Object.assign(start(), { id: "fork" }).wait(1).user("Try it with whole cents");
  fork.reply({ cached: 2000, written: 700 });
  const both = await transcriptsOf({ original: original.text, fork: fork.text });
  assert.deepEqual(both.map(({ title }) => title), ["Add the tax to each invoice", "Try it with whole cents"]);
  for (const { session, events } of both) {
    const sum = events.reduce((sum, { usd, other_usd }) => sum + (usd ?? 0) + (other_usd ?? 0), 0);
    assert.ok(Math.abs(sum - session.cost_usd) < 1e-9);
  }
});
