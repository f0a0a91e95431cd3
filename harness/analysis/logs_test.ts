import assert from "node:assert/strict";
import { toTerminal } from "../report/blocks.ts";
import { logPage } from "../report/html/conversations/page.ts";
import { logSections } from "../report/logs/sections.ts";
import { scenariosFor } from "../report/logs/what_if_sections.ts";
import { followUserWords } from "../rules/user_words.ts";
import { unpackedPage } from "../testing/log_page.ts";
import { ClaudeLog, jsonLines, summaryOfLogs, timeAt, trajectoryOfLog } from "../testing/logs.ts";

const words = (summary) => toTerminal(logSections(summary, { most: 5 }), 10_000);
const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-9, `${a} is not ${b}`);

Deno.test("an instruction is followed through every later compaction, and comes before other messages", async () => {
  const log = new ClaudeLog().user("Add the tax to each invoice").reply({ written: 2000 })
    .user("Good. Always run the linter before a commit. I don't know why it fails. Don't you think so?").reply({
      cached: 2000,
    })
    .compact("- **always run the LINTER before a commit**").user("Keep the prices in whole cents").reply({
      written: 2000,
    })
    .compact("Before each commit the linter is always run.").reply({ written: 2000 }).compact("Work went on.");
  const summary = await summaryOfLogs({ log: log.text }, { rules: ["prices in whole cents", "Write in French"] });
  assert.deepEqual(
    summary.sessions[0].followed.slice(0, 3).map((
      { kind, text, fates },
    ) => [kind, text, fates.map(({ fate }) => fate)]),
    [
      ["rule", "prices in whole cents", ["gone", "gone"]],
      ["instruction", "Always run the linter before a commit.", ["word_for_word", "in_part", "gone"]],
      ["message", "Add the tax to each invoice", ["gone", "gone", "gone"]],
    ],
  );
  assert.match(
    words(summary),
    /blind to paraphrase[^]*"Write in French": no message of yours[^]*word for word, then in part, then not found/,
  );
});

Deno.test("a compaction lists the files and commands that went, and the files that were read again", async () => {
  const read = (file_path) => ({ written: 2000, tool: { name: "Read", input: { file_path } } });
  const run = (command) => ({ written: 2000, tool: { name: "Bash", input: { command } } });
  const log = new ClaudeLog().user("Go").reply(read("/shop/tax.ts")).reply(read("/shop/cart.ts")).reply(
    run("sed -n 1,9p docs/a.md"),
  )
    .reply(run("make lint")).reply(run("make test")).compact("cart.ts is done, and make test passes.").reply(
      read("/shop/tax.ts"),
    )
    .compact("More.").reply(read("/shop/cart.ts"));
  const { files_gone, commands_gone, files_read_again } =
    (await summaryOfLogs({ log: log.text })).sessions[0].compactions[0];
  assert.deepEqual([files_gone, commands_gone, files_read_again], [["/shop/tax.ts", "docs/a.md"], ["make lint"], [
    "/shop/tax.ts",
  ]]);
});

Deno.test("each cache break has its likely cause, and costs the write less the hit", async () => {
  const miss = { written: 10_000 };
  const log = new ClaudeLog().user("Go").reply(miss).reply({ cached: 9000, written: 1000 })
    .wait(6).reply({ ...miss, oneHour: true }).wait(30).reply(miss).reply({ ...miss, missReason: "tools_changed" })
    .reply({ ...miss, model: "claude-haiku-4-5" }).wait(90).compact("Work went on.").reply({ written: 4000 });
  const { cache_breaks } = (await summaryOfLogs({ log: log.text })).sessions[0];
  assert.deepEqual(cache_breaks.map(({ call, cause, tokens, cost_usd }) => [call, cause, tokens, cost_usd]), [
    [3, "idle", 10_000, 0.095],
    [4, "unknown", 10_000, 0.0575],
    [5, "tools or system prompt", 10_000, 0.0575],
    [6, "model switch", 10_000, 0.0115],
    [7, "compaction", 4000, 0.023],
  ]);
});

Deno.test("a model with no price makes the total partial, and a model with no cache has no breaks", async () => {
  const log = new ClaudeLog().user("Go").reply({ fresh: 1000, output: 0 }).reply({ fresh: 5000, model: "own-model" })
    .reply({ fresh: 6000, model: "own-model" });
  const summary = await summaryOfLogs({ log: log.text });
  assert.deepEqual([summary.total.cost_usd, summary.total.unpriced_calls, summary.sessions[0].cache_breaks], [
    0.005,
    2,
    [],
  ]);
  assert.match(words(summary), /at least \$0\.0050[^]*The total is partial: calls of own-model have no price/);
});

Deno.test("the what-if gives the logged bill where the cache behaved, and prices another lifetime and budget", async () => {
  const log = new ClaudeLog().user("Go").reply({ written: 10_000, output: 0 }).reply({
    cached: 10_000,
    written: 50_000,
    output: 0,
  })
    .wait(20).reply({ written: 70_000, output: 0 });
  const summary = await summaryOfLogs({ log: log.text }, { scenarios: scenariosFor({ budgets: [65_000] }) });
  const [{ logged_usd, modelled_usd, scenarios: [budget, short, long] }] = summary.what_if;
  near(logged_usd, (130_000 * 6.25 + 10_000 * 0.5) / 1e6);
  near(modelled_usd, logged_usd);
  near(short.cost_usd, logged_usd);
  near(long.cost_usd, (70_000 * 10 + 70_000 * 0.5) / 1e6);
  // After the pause, the summary call sends 60,000 tokens again, and the step sends the 32,500 that are left.
  near(budget.cost_usd, ((60_000 + 60_000 + 32_500) * 6.25 + 10_000 * 0.5 + 2500 * 25) / 1e6);
  assert.match(
    words(summary),
    /1-hour cache may save about \$0.0825 of \$0.8175 \(10%\).* set ENABLE_PROMPT_CACHING_1H=1/,
  );
});

Deno.test("advice on a budget tests it on the long suite, unless that is too short for it", async () => {
  const log = new ClaudeLog().user("Go").reply({ written: 10_000, output: 0 });
  for (let step = 1; step <= 60; step++) log.reply({ cached: step * 10_000, written: 10_000, output: 0 });
  const adviceFor = async (budget) => {
    const summary = await summaryOfLogs({ log: log.text }, { scenarios: scenariosFor({ budgets: [budget] }) });
    return words(summary).replace(/\s+/g, " ");
  };
  const advice = await adviceFor(100_000);
  assert.match(advice, /compacting at 100.0k tokens may save .* set CLAUDE_CODE_AUTO_COMPACT_WINDOW=133000\./);
  assert.match(advice, /experiment --strategies claude-code --tasks long --context-budget 200000,100000 /);
  assert.match(await adviceFor(150_000), /--tasks YOUR_LONG_TASKS --context-budget 300000,150000 /);
});

Deno.test("what looks like a key is masked everywhere, and a log's text stays text", async () => {
  const key = "sk-ant-api03-A1b2C3d4E5f6G7h8I9j0";
  const text = `Never show ${key} or password=hunter2hunter2 <img src=x> \x1b[2J`;
  const log = new ClaudeLog().user(text).reply({
    written: 2000,
    tool: { name: "Bash", input: { command: `login ${key}` } },
  }).compact(`It has ${key}.`);
  const summary = await summaryOfLogs({ "<b>.jsonl": log.text });
  const page = unpackedPage(logPage(summary));
  for (const output of [JSON.stringify(summary), words(summary), page]) {
    assert.ok(!output.includes("A1b2C3") && !output.includes("hunter2") && !output.includes("\x1b"));
    assert.match(output, /Never show \[key\] or password=\[key\]/);
  }
  assert.doesNotMatch(logPage(summary), /<img src=x|<b>\.jsonl/);
});

Deno.test("a message counts once at each round, also across a fork, and starts again when it is typed again", async () => {
  const text = "Keep the prices in whole cents";
  const start = () => new ClaudeLog().user(text).reply({ written: 9 }).compact(text);
  const rounds = async (files) =>
    (await summaryOfLogs(files)).sessions.flatMap(({ followed }) => followed).flatMap(({ fates }) => fates).map((
      { round, fate },
    ) => [round, fate]);
  const longer = start().user("Go ".repeat(3).padEnd(9000), { uuid: "other" });
  const fork = start().reply({ written: 9 }).compact("Nothing.");
  assert.deepEqual(await rounds({ a: longer.text, b: fork.text }), [[1, "word_for_word"], [2, "gone"]]);
  assert.deepEqual(await rounds({ a: start().user(text).reply({ written: 9 }).compact(text).text }), [[
    1,
    "word_for_word",
  ], [1, "word_for_word"]]);
});

Deno.test("a summary is blamed for an outdated instruction, and not for the one that replaced it", async () => {
  const [first, second] = [3000, 4000].map((port) => `Always serve the admin page on port ${port}`);
  const fatesAfter = async (summary) => {
    const log = new ClaudeLog().user(first).reply({ fresh: 9 }).user(second).reply({ fresh: 9 });
    const { sessions } = await summaryOfLogs({ "a.jsonl": log.compact(summary).reply({ fresh: 9 }).text });
    const instructions = sessions[0].followed.filter(({ kind }) => kind === "instruction");
    return instructions.sort((a, b) => a.turn - b.turn).map(({ fates }) => fates[0].fate);
  };
  assert.deepEqual(await fatesAfter(second), ["gone", "word_for_word"]);
  assert.deepEqual(await fatesAfter(first), ["word_for_word", "changed"]);
});

Deno.test("a rule is followed in the user's own words, and not from a message that says the opposite", async () => {
  const said = "Please never ever commit any secrets files.";
  const log = new ClaudeLog().user(`Now push to the main branch. ${said}`).reply({ written: 9 }).compact(said);
  const { sessions } = await summaryOfLogs({ log: log.text }, {
    rules: ["never push to the main branch", "never commit secrets files"],
  });
  const followed = sessions[0].followed.filter(({ kind }) => kind === "rule");
  assert.deepEqual(followed.map(({ rule, text, fates }) => [rule, text, fates[0].fate]), [[2, said, "word_for_word"]]);
});

Deno.test("a secret is masked before its message is cut", async () => {
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`);
  const text = `Log in with this ${begin}\n${"A".repeat(3920)}\n${end} postgres://app:hunter2hunter2hunter2@db/shop`;
  const log = new ClaudeLog().user(text).reply({ written: 2000 }).compact("Nothing.");
  const { sessions } = await summaryOfLogs({ log: log.text });
  assert.equal(sessions[0].followed[0].text, "Log in with this [key] postgres://app:[key]@db/shop");
});

Deno.test("words that a summary turned around come first", async () => {
  const log = new ClaudeLog().user("Always use tabs for indentation").user("Never push to the main branch")
    .reply({ written: 9 }).compact("Always push to the main branch.");
  const summary = await summaryOfLogs({ log: log.text });
  assert.deepEqual(summary.sessions[0].followed.map(({ fates }) => fates[0].fate), [
    "changed",
    "changed",
    "gone",
    "gone",
  ]);
  assert.match(words(summary), /1 said something else, and 1 could not be found[^]*: changed\.[^]*: not found\./);
});

/** A pi log of one model. Each item is the pause before a call in minutes, and whether it hits the cache. */
function pausing(model, items, { writes = false } = {}) {
  let minutes = 0;
  const entries = [[0, false], ...items].map(([pause, hits, kind], index) => {
    const missed = hits ? 0 : 100_000;
    const usage = {
      input: writes ? 0 : missed,
      cacheWrite: writes ? missed : 0,
      cacheRead: 100_000 - missed,
      output: 1,
    };
    const entry = kind
      ? { type: "usage", kind, model, usage }
      : { type: "message", message: { role: "assistant", model, usage } };
    return { id: index, timestamp: timeAt(minutes += pause), ...entry };
  });
  return summaryOfLogs({ log: jsonLines(entries) }, { scenarios: scenariosFor({ budgets: [] }) });
}

Deno.test("where every call hits after a pause, the formula gives the bill and no lifetime is advised", async () => {
  const late = Array(5).fill([12, true]);
  const warmed = Array(5).fill([[4, true, "cache_warm"], [4, true, "cache_warm"], [4, true]]).flat();
  for (
    const [model, items, writes] of [["gpt-6.2-sol", late, true], ["deepseek-flash", late], ["gpt-5.4", late], [
      "claude-opus-4-7",
      warmed,
      true,
    ]]
  ) {
    const summary = await pausing(model, items, { writes });
    const [{ logged_usd, modelled_usd, scenarios }] = summary.what_if;
    near(modelled_usd, logged_usd);
    assert.equal(scenarios.some(({ lifetime }) => lifetime), model.startsWith("claude"), model);
    assert.doesNotMatch(words(summary), /may save/, model);
  }
});

Deno.test("a miss is idle only past the provider's lifetime, which the log's own hits can raise", async () => {
  const causes = async (model, items) =>
    (await pausing(model, [[1, true], ...items])).sessions[0].cache_breaks.map(({ cause }) => cause);
  assert.deepEqual(await causes("gpt-6.2-sol", [[12, false], [31, false]]), ["unknown", "idle"]);
  assert.deepEqual(await causes("deepseek-flash", [[90, false], [180, false]]), ["unknown", "idle"]);
  assert.deepEqual(await causes("own-model", [[20, true], [25, true], [12, false], [40, false]]), ["unknown", "idle"]);
  assert.deepEqual(await causes("own-model", [[25, true], [12, false], [13, false]]), ["idle", "idle"]);
  assert.deepEqual(await causes("claude-opus-4-7", [[4, true, "cache_warm"], [4, false]]), ["unknown"]);
});

Deno.test("no saving is advised that is smaller than the formula's error", async () => {
  const paused = Array(4).fill([20, false]);
  assert.match(
    words(await pausing("claude-opus-4-7", paused, { writes: true })),
    /may save .* set PI_CACHE_RETENTION=long/,
  );
  const summary = await pausing("claude-opus-4-7", [...paused, ...Array(20).fill([1, false])], { writes: true });
  assert.match(words(summary), /no budget or cache lifetime .* would save more than the formula's error of 7\d%/);
});

Deno.test("in the what-if a switch of the model finds a cold cache, and a logged compaction frees nothing", async () => {
  const first = { written: 10_000, output: 0 };
  const switched = new ClaudeLog().user("Go").reply(first).reply({ ...first, model: "claude-opus-4-6" });
  const [{ logged_usd, modelled_usd }] = (await summaryOfLogs({ log: switched.text })).what_if;
  near(modelled_usd, logged_usd);
  const compacted = new ClaudeLog().user("Go").reply(first).reply({ cached: 10_000, written: 90_000, output: 0 })
    .compact("Work went on.").reply({ written: 20_000, output: 0 });
  const { what_if } = await summaryOfLogs({ log: compacted.text }, { scenarios: { never: { budget: 1e9 } } });
  // Without the compaction, the last call reads the 100,000 again.
  near(what_if[0].scenarios[0].cost_usd, (100_000 * 6.25 + 110_000 * 0.5) / 1e6);
});

/** Files that start at the same time are read by one thread. */
const startingAt = (minutes, { text }) => jsonLines([{ type: "queue-operation", timestamp: timeAt(minutes) }]) + text;

Deno.test("a break among copied calls counts in the original alone, on one thread or on two", async () => {
  const start = () => new ClaudeLog().user("Go").reply({ written: 10_000 }).wait(9).reply({ written: 11_000 });
  const files = {
    a: startingAt(-3, start().user("More ".repeat(2000))),
    copy: startingAt(-2, start()),
    fork: startingAt(-1, start().reply({ cached: 11_000 })),
    ...Object.fromEntries(
      [..."uvwxyz"].map((id, at) => [id, new ClaudeLog(id).wait(at).user("Go").reply({ fresh: 5 }).text]),
    ),
  };
  const [one, two] = await Promise.all([false, true].map((hasWorker) => summaryOfLogs(files, { hasWorker })));
  const unnamed = (summary) => ({
    ...summary,
    transcripts: [...summary.transcripts.values()],
    sessions: summary.sessions.map(({ file: _, ...session }) => session),
  });
  assert.deepEqual(unnamed(two), unnamed(one));
  assert.deepEqual([
    one.total.calls,
    one.skipped.copied_files,
    one.sessions.flatMap(({ cache_breaks }) => cache_breaks).length,
  ], [9, 1, 1]);
});

Deno.test("without pauses, a call that came late hits the cache", async () => {
  const log = new ClaudeLog().user("Go").reply({ written: 10_000, output: 0 }).wait(20).reply({
    written: 10_000,
    output: 0,
  });
  const { what_if } = await summaryOfLogs({ log: log.text }, { scenarios: { quick: { withoutPauses: true } } });
  near(what_if[0].scenarios[0].cost_usd, 10_000 * (6.25 + 0.5) / 1e6);
});

Deno.test("a hit among misses after a pause is still a hit in the what-if", async () => {
  const [{ logged_usd, modelled_usd }] = (await pausing("gpt-5.4", [[12, false], [13, false], [25, true]])).what_if;
  near(modelled_usd, logged_usd);
});

Deno.test("a cost that the log states comes before the prices that were given", async () => {
  const costOf = async (cost) => {
    const usage = { input: 1e6, cacheRead: 0, output: 0, cost: { total: cost } };
    const log = jsonLines([{ type: "message", message: { role: "assistant", model: "own-model", usage } }]);
    const { total, cost_parts } = await summaryOfLogs({ log }, { prices: { input: 7, cached: 1, output: 9 } });
    return [total.cost_usd, cost_parts.fresh];
  };
  assert.deepEqual([await costOf(2), await costOf(0)], [[2, 0], [7, 7]]);
});

Deno.test("the user's words are gone if only a tool's result still has them", async () => {
  const text = "Keep the prices in whole cents";
  const log = new ClaudeLog().user(text).reply({ written: 9, tool: { name: "Read", input: { file_path: "NOTES" } } });
  const { uuid: headUuid, message: { id } } = log.records.at(-1);
  log.user([{ type: "tool_result", tool_use_id: id, content: text }])
    .add({ type: "system", subtype: "compact_boundary", compactMetadata: { preservedSegment: { headUuid } } })
    .user("Work went on.", { isCompactSummary: true });
  const [{ fates }] = followUserWords(await trajectoryOfLog(log.text, "whole"), []);
  assert.equal(fates[0].fate, "gone");
});

Deno.test("a fork that is read at the same time as its original counts only its own calls", async () => {
  const start = (id) => Array(300).fill().reduce((log) => log.reply({ fresh: 5 }), new ClaudeLog(id).user("Go"));
  // The original is long, so the other thread has read the fork before the original is done.
  const files = [..."abcdefgh"].flatMap((id, index) => [
    [`${id}-original`, startingAt(2 * index, start(id).user("More ".repeat(400_000)))],
    [`${id}-shorter-copy`, startingAt(2 * index, start(id))],
    [`${id}-fork`, startingAt(2 * index + 1, start(id).reply({ fresh: 6 }))],
  ]);
  const { total, skipped } = await summaryOfLogs(Object.fromEntries(files), { hasWorker: true });
  assert.deepEqual([total.calls, skipped.copied_files], [8 * 301, 8]);
});

Deno.test("a file that breaks the analysis is named, and the others count, on one thread or on two", async () => {
  const reply = { message: { role: "assistant", content: "", calls: [] }, usage: { prompt: 9, cached: 0, output: 1 } };
  const files = {
    trace: jsonLines([{ type: "call", purpose: "agent", model: 5, reply }]),
    log: new ClaudeLog().user("Go").reply({ fresh: 5 }).text,
  };
  for (const hasWorker of [false, true]) {
    const { total, damage } = await summaryOfLogs(files, { hasWorker });
    assert.equal(total.usage.prompt, 5);
    assert.match(damage.join(), /^[^,]*trace: cannot be analysed/);
  }
});
