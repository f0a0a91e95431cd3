import assert from "node:assert/strict";
import { ClaudeLog, jsonLines, summaryOfLogs } from "../testing/logs.ts";

async function causesIn(...logs) {
  const { sessions } = await summaryOfLogs({ ...logs });
  return sessions.flatMap(({ cache_breaks }) => cache_breaks).map(({ cause }) => cause);
}

const MISS = { cached: 3000, written: 17_000 };
const started = (more) => new ClaudeLog().user("Go", more).reply({ written: 20_000 });

Deno.test("a restart of Claude Code shows as an exit, another version or its hook, and explains one miss", async () => {
  const logs = [
    started().user("<command-name>/exit</command-name>"),
    started({ version: "2.1.1" }).user("Go on", { version: "2.1.2" }),
    started().add({ type: "progress", data: { hookName: "SessionStart:resume" } }),
    started().add({ type: "attachment", attachment: { type: "hook_success", hookName: "SessionStart:resume" } }),
  ];
  for (const log of logs) assert.deepEqual(await causesIn(log.reply(MISS).reply(MISS).text), ["restart", "unknown"]);
});

Deno.test("thinking changes with a skill's message, which lacks the setting, and again with the next typed one", async () => {
  const typed = { thinkingMetadata: { maxThinkingTokens: 31_999 } };
  const log = started(typed).user("Base directory for this skill: /x", { isMeta: true }).reply(MISS)
    .user("Go on", typed).reply(MISS)
    .user("[Request interrupted by user]").user("More", typed).user("A hook's text", { isMeta: true }).reply(MISS);
  assert.deepEqual(await causesIn(log.text), ["thinking changed", "thinking changed", "unknown"]);
});

Deno.test("loaded tools, a shorter prompt, an end that was not stored and a clearing each have their name", async () => {
  const log = started().reply({ cached: 20_000, tool: { name: "ToolSearch", input: {} } }).reply(MISS)
    .reply({ cached: 3000, written: 9000 })
    .reply({ cached: 12_000, fresh: 5000 }).reply({ cached: 12_000, written: 6000 })
    .add({ type: "system", subtype: "microcompact_boundary" }).reply({ cached: 3000, written: 9000 });
  assert.deepEqual(await causesIn(log.text), ["tools loaded", "prompt shrank", "not stored", "clear"]);
});

Deno.test("a change that the log shows is no break where the cache was hit, and a pause comes before it", async () => {
  const exit = "<command-name>/exit</command-name>";
  const log = started().user(exit).reply({ cached: 20_000 }).reply(MISS).user(exit).wait(9).reply(MISS);
  assert.deepEqual(await causesIn(log.text), ["unknown", "idle"]);
});

Deno.test("the first miss after the calls that a fork copied is the fork's", async () => {
  const original = started().user("More ".repeat(2000));
  assert.deepEqual(await causesIn(original.text, started().reply(MISS).reply(MISS).text), ["fork", "unknown"]);
});

/** A Codex log whose system prompt and tools have about 10,000 tokens. An item is a turn's effort, or a call. */
function codexLog(...items) {
  const item = (payload) => ({ type: "response_item", payload });
  return jsonLines(items.flatMap((given, index) => {
    if (typeof given === "string") {
      const message = item({ type: "message", role: "user", content: "Go" });
      return [{ type: "turn_context", payload: { model: "gpt-5.4", effort: given } }, message];
    }
    const [input_tokens, cached_input_tokens, hasReasoned] = given;
    const usage = { input_tokens, cached_input_tokens, output_tokens: index };
    const count = { type: "event_msg", payload: { type: "token_count", info: { last_token_usage: usage } } };
    return [...hasReasoned ? [item({ type: "reasoning", summary: [] })] : [], count];
  }));
}

Deno.test("a hit that ends where the last turn began to reason shows that the reasoning was dropped", async () => {
  const after = (hasReasoned, cached) =>
    causesIn(codexLog("low", [10_000, 0], [20_000, 9984, hasReasoned], [40_000, 19_968], "low", [40_100, cached]));
  assert.deepEqual(await after(true, 19_968), ["reasoning dropped"]);
  assert.deepEqual(await after(false, 19_968), ["unknown"]);
  assert.deepEqual(await after(true, 9984), ["unknown"]);
});

Deno.test("a miss within a turn of Codex is the provider's only if the hit covers what the log lacks", async () => {
  const log = codexLog("low", [10_000, 0], [20_000, 9984], [21_000, 9984], [22_000, 3456], "high", [23_000, 3456]);
  assert.deepEqual(await causesIn(log), ["provider", "unknown", "thinking changed"]);
});

Deno.test("pi's log shows another level of thinking, and an edit of the context", async () => {
  const usage = (cacheRead) => ({ input: 20_000 - cacheRead, cacheRead, output: 1 });
  const call = (cached) => ({
    type: "message",
    message: { role: "assistant", model: "gpt-5.4", usage: usage(cached) },
  });
  const level = (thinkingLevel) => ({ type: "thinking_level_change", thinkingLevel });
  const entries = [level("low"), call(9), level("high"), call(0), level("off"), level("high"), call(0)];
  const log = jsonLines([...entries, { type: "context_edit" }, call(0)].map((entry, id) => ({ id, ...entry })));
  assert.deepEqual(await causesIn(log), ["thinking changed", "unknown", "edit"]);
});

Deno.test("opencode's clearing explains the first miss after its time, and is no compaction", async () => {
  const reply = (created, parts = []) => ({
    info: {
      role: "assistant",
      sessionID: "s",
      modelID: "gpt-5.4",
      time: { created },
      tokens: { input: 20_000, output: 1, cache: { read: 9, write: 0 } },
    },
    parts,
  });
  const cleared = { type: "tool", callID: "a", tool: "read", state: { output: "A file", time: { compacted: 25 } } };
  const log = JSON.stringify({ info: { id: "s" }, messages: [reply(10, [cleared]), reply(20), reply(30), reply(40)] });
  assert.deepEqual(await causesIn(log), ["unknown", "clear", "unknown"]);
  assert.deepEqual((await summaryOfLogs({ log })).sessions[0].compactions, []);
});
