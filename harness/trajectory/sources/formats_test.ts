import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { gzipSync, zstdCompressSync } from "node:zlib";
import * as fc from "fast-check";
import { pairingFault } from "../../agent/messages.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import { folder } from "../../testing/folders.ts";
import { ClaudeLog, jsonLines, summaryOfLogs, summaryOfPaths, timeAt, trajectoryOfLog } from "../../testing/logs.ts";
import { sh } from "../../testing/sandboxes.ts";
import { contextAt, NO_RESULT } from "../context.ts";

const RULE = "Never push to the main branch.";
const only = async (text, options) => (await summaryOfLogs({ log: text }, options)).sessions[0];
const figures = ({ format, calls, usage, compactions }) => [format, calls, Object.values(usage), compactions.length];
const fatesOf = ({ followed }, text) => followed.find((item) => item.text === text)?.fates.map(({ fate }) => fate);

const claude = () =>
  new ClaudeLog().add({ type: "summary", summary: "A title" }).user(RULE).reply({ fresh: 10, written: 5000 })
    .user("Now add the tax to each invoice").reply({ cached: 5000, written: 1000, oneHour: true })
    .reply({ model: "<synthetic>", fresh: 7 }).compact(`The user said: "${RULE}"`).reply({ written: 2000 });

Deno.test("Claude Code: a reply's lines count once, with its largest output, and a write by its lifetime", async () => {
  const session = await only(claude().text);
  assert.deepEqual(figures(session), ["claude-code", 3, [13_010, 5000, 8000, 300], 1]);
  // $5 in, $0.50 a hit, $6.25 and $10 a write, and $25 out, for a million.
  assert.equal(session.cost_usd, (10 * 5 + 5000 * 0.5 + 7000 * 6.25 + 1000 * 10 + 300 * 25) / 1e6);
  assert.deepEqual([session.compactions[0].tokens_before, session.compactions[0].tokens_after], [150_000, 2000]);
  assert.deepEqual([fatesOf(session, RULE), fatesOf(session, "Now add the tax to each invoice")], [["word_for_word"], [
    "gone",
  ]]);
});

Deno.test("Claude Code: only what the user typed, on the branch that went on, is followed, and every branch is billed", async () => {
  const log = new ClaudeLog().user("The first thing I typed").reply({ written: 2000 });
  const parentUuid = log.records.at(-1).uuid;
  log.user("A request that I took back").reply({ cached: 2000 }).user("The request in its place", { parentUuid })
    .user("<command-name>/model opus is now set</command-name>").user("Text that a skill has added", { isMeta: true })
    .add({ type: "attachment", attachment: { type: "queued_command", prompt: "Typed while it was working" } })
    .user("A prompt for the subagent", { isSidechain: true }).reply({ cached: 2000 }).compact("Nothing.");
  const { followed, calls, compactions } = await only(log.text);
  assert.deepEqual(followed.map(({ text }) => text), [
    "The first thing I typed",
    "The request in its place",
    "Typed while it was working",
  ]);
  assert.deepEqual([calls, compactions.length, compactions[0].tokens_after], [3, 1, null]);
});

Deno.test("a resumed copy counts once, wherever it was cut off and whatever the files are called", async () => {
  const { records } = claude();
  const whole = (await summaryOfLogs({ a: jsonLines(records) })).total;
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: records.length }), fc.boolean(), async (length, isFirst) => {
      const { total, sessions } = await summaryOfLogs({
        b: jsonLines(records),
        [isFirst ? "a" : "c"]: jsonLines(records.slice(0, length)),
      });
      assert.deepEqual([total, sessions.flatMap(({ compactions }) => compactions).length], [whole, 1]);
    }),
    { seed: 1, numRuns: 15 },
  );
});

function codex(meta, minutes, events) {
  const total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 };
  const item = (role, text) => ({ type: "message", role, content: [{ type: "input_text", text }] });
  const records = events.flatMap((event) => {
    if (typeof event === "string") {
      return [["response_item", item("user", event)], ["event_msg", { type: "user_message", message: event }]];
    }
    if ("script" in event) {
      const call = { type: "custom_tool_call", name: "exec", call_id: crypto.randomUUID(), input: event.script };
      return [["response_item", call], ["response_item", {
        type: "custom_tool_call_output",
        call_id: call.call_id,
        output: "",
      }]];
    }
    if ("kept" in event) {
      return [["compacted", {
        message: event.message ?? "",
        replacement_history: event.kept.map((text) => item("user", text)),
      }]];
    }
    const last = { input_tokens: event[0], cached_input_tokens: event[1], output_tokens: 50 };
    for (const name of Object.keys(total)) total[name] += last[name];
    const count = ["event_msg", {
      type: "token_count",
      info: { total_token_usage: { ...total }, last_token_usage: last },
    }];
    return [["response_item", item("assistant", "Done.")], count, count];
  });
  const start = [["session_meta", { cwd: "/shop", ...meta }], ["turn_context", { model: "gpt-5.4" }]];
  return jsonLines([...start, ...records].map(([type, payload]) => ({ timestamp: timeAt(minutes), type, payload })));
}

Deno.test("Codex: a repeated count, a fork's replay and a fork of a fork count once, and a stranger's equal call counts", async () => {
  const start = [RULE, [3000, 0], { kept: [RULE] }, [2000, 1024]];
  const { sessions } = await summaryOfLogs({
    a: codex({ id: "grandchild", forked_from_id: "child" }, 2, [...start, [4000, 2000], [5000, 4000]]),
    b: codex({ id: "child", forked_from_id: "parent" }, 1, [...start, [4000, 2000]]),
    c: codex({ id: "parent" }, 0, start),
    d: codex({ id: "stranger" }, 3, [[3000, 0]]),
  });
  assert.deepEqual(sessions.map(figures), [
    ["codex", 2, [5000, 1024, 0, 100], 1],
    ["codex", 1, [4000, 2000, 0, 50], 0],
    ["codex", 1, [5000, 4000, 0, 50], 0],
    ["codex", 1, [3000, 0, 0, 50], 0],
  ]);
});

Deno.test("Codex: what an encrypted summary may hold is unknown, and never gone", async () => {
  const other = "Use tabs in every new file";
  const hidden = await only(codex({ id: "a" }, 0, [RULE, other, [3000, 0], { kept: [RULE] }]));
  assert.deepEqual([fatesOf(hidden, RULE), fatesOf(hidden, other)], [["word_for_word"], ["unknown"]]);
  assert.partialDeepStrictEqual(hidden.compactions[0], { summary: null, files_gone: null, tokens_before: 3000 });
  const plain = await only(codex({ id: "a" }, 0, [RULE, other, [3000, 0], { kept: [RULE], message: "Work went on." }]));
  assert.deepEqual([fatesOf(plain, other), plain.compactions[0].summary], [["gone"], "Work went on."]);
});

Deno.test("Codex: the commands and files in its scripts are seen", async () => {
  const patch = "*** Begin Patch\n*** Add File: new.ts\n+1\n*** End Patch";
  const read = { script: `text(await tools.exec_command({cmd: "cat 'a b.md' c.md"}))` };
  const work = { script: `await tools.apply_patch(String.raw\`${patch}\`); await tools.exec_command({cmd: "make"})` };
  const events = [RULE, read, work, [3000, 0], { kept: [RULE], message: "Work went on." }, read, [2000, 0]];
  const { files_gone, commands_gone, files_read_again } = (await only(codex({ id: "a" }, 0, events))).compactions[0];
  assert.deepEqual([files_gone, commands_gone], [["a b.md", "c.md", "new.ts"], ["make"]]);
  assert.deepEqual(files_read_again, ["a b.md", "c.md"]);
});

Deno.test("two records with no line break between them are both read", async () => {
  const text = codex({ id: "a" }, 0, [[3000, 0], [4000, 3000]]);
  const { total, damage } = await summaryOfLogs({ log: text.replaceAll("}}}\n", "}}}") });
  assert.deepEqual([total.calls, damage], [2, []]);
});

Deno.test("pi: both versions keep the messages from the first kept entry on, and a logged summary call counts", async () => {
  const usage = (input) => ({ input, cacheRead: input && 1000, cacheWrite: input && 200, output: input && 30 });
  const reply = (input) => ({
    type: "message",
    message: { role: "assistant", model: "claude-opus-4-5", content: [], usage: usage(input) },
  });
  const user = (text) => ({ type: "message", message: { role: "user", content: [{ type: "text", text }] } });
  const entries = (compaction) =>
    [{ type: "session", cwd: "/shop" }, user(RULE), reply(5), user("A message that is recent"), reply(0), reply(5), {
      type: "compaction",
      summary: "Work went on.",
      tokensBefore: 9000,
      ...compaction,
    }, reply(5)].map((entry, index) => ({ ...entry, timestamp: timeAt(index) }));
  const linear = await only(jsonLines(entries({ firstKeptEntryIndex: 3 })));
  const linked = entries({ firstKeptEntryId: "e3", usage: usage(5) }).map((entry, index) => ({
    ...entry,
    id: `e${index}`,
    parentId: `e${index - 1}`,
  }));
  const tree = await only(jsonLines(linked));
  // pi gives the entries of version 1 their ids when it opens the file.
  const old = jsonLines(entries({ firstKeptEntryIndex: 3 }));
  const both = await summaryOfLogs({ new: jsonLines(linked), old });
  assert.deepEqual(figures(await only(old + old)), figures(linear));
  assert.deepEqual(both.sessions.map(figures), [figures(tree)]);
  assert.deepEqual([figures(linear), figures(tree)], [["pi", 3, [3615, 3000, 600, 90], 1], ["pi", 4, [
    4820,
    4000,
    800,
    120,
  ], 1]]);
  for (const session of [linear, tree]) {
    assert.deepEqual([fatesOf(session, RULE), fatesOf(session, "A message that is recent")], [["gone"], [
      "word_for_word",
    ]]);
  }
});

Deno.test("mini-swe-agent: the prompt includes the cache, and a reply with no usage is counted apart", async () => {
  const usage = { prompt_tokens: 2000, completion_tokens: 70, prompt_cache_hit_tokens: 1500 };
  const reply = (response) => ({ role: "assistant", content: "ls", extra: { response } });
  const messages = [{ role: "user", content: RULE }, reply({ id: "1", model: "deepseek-v4-flash", usage }), reply({})];
  const { sessions, skipped } = await summaryOfLogs({
    log: JSON.stringify({ info: { model_stats: {} }, messages }, null, 2),
  });
  assert.deepEqual([figures(sessions[0]), skipped.replies_without_counts], [[
    "mini-swe-agent",
    1,
    [2000, 1500, 0, 70],
    0,
  ], 1]);
});

Deno.test("opencode: a step's repeat of the usage is left out, and reasoning counts once in either version", async () => {
  const reply = (created, tokens, more) => ({
    info: {
      role: "assistant",
      modelID: "gpt-5.4",
      time: { created },
      tokens: { input: 100, cache: { read: 900, write: 0 }, ...tokens },
      ...more,
    },
    parts: [{ type: "text", text: "Work went on." }, { type: "step-finish", tokens }],
  });
  const messages = [
    { info: { role: "user" }, parts: [{ type: "text", text: RULE }] },
    reply(1, { output: 50, reasoning: 20, total: 1070 }),
    reply(2, { output: 50, reasoning: 20, total: 1050 }),
    { info: { role: "user" }, parts: [{ type: "compaction" }] },
    reply(3, { output: 10 }, { summary: true }),
  ];
  const session = await only(JSON.stringify({ info: { directory: "/shop" }, messages }));
  assert.deepEqual([figures(session), fatesOf(session, RULE)], [["opencode", 3, [3000, 2700, 0, 130], 1], ["gone"]]);
});

Deno.test("ATIF: copied steps are context and no calls, and hits that are not reported stay unknown", async () => {
  const metrics = { prompt_tokens: 1000, completion_tokens: 10 };
  const steps = [
    { source: "user", message: RULE },
    { source: "agent", message: "Done.", metrics },
    { source: "system", message: "", extra: { context_management: { type: "compaction", boundary: "replace" } } },
    { source: "user", message: RULE, is_copied_context: true },
    { source: "agent", message: "Done.", metrics, is_copied_context: true },
  ].map((step, index) => ({ step_id: index + 1, ...step }));
  const session = await only(JSON.stringify({ schema_version: "ATIF-v1.8", agent: { model_name: "gpt-5.4" }, steps }));
  assert.deepEqual([figures(session), session.cost_usd, fatesOf(session, RULE)], [
    ["atif", 1, [1000, null, 0, 10], 1],
    null,
    ["word_for_word"],
  ]);
});

Deno.test("a BOM, CRLF and blank lines change nothing", async () => {
  const { text } = claude();
  const { file: _a, ...saved } = await only(`\ufeff\r\n${text.replaceAll("\n", "\r\n\r\n")}`);
  const { file: _b, ...clean } = await only(text);
  assert.deepEqual(saved, clean);
});

Deno.test("damage is named by file and line, what is harmless is counted, and the rest is read", async () => {
  const lines = claude().add({ type: "from-the-future" }).text.split("\n");
  lines[1] = lines[1].slice(0, 30);
  lines[2] = lines[2].replace('"input_tokens":10', '"input_tokens":"ten"');
  const { total, damage, skipped } = await summaryOfLogs({
    "a.jsonl": `${lines.join("\n")}{"type":"assis`,
    "b.json": '{\n  "schema_version": "ATIF-v1.8",\n  "steps": [,]\n}',
    "notes.md": "# Notes",
    "package.json": '{\n  "name": "shop"\n}',
    "rows.jsonl": '{"a":1}\nnot JSON\n',
  });
  assert.deepEqual(damage.map((fault) => fault.replace(/.*\//, "")).sort(), [
    "a.jsonl:2: is not valid JSON",
    "a.jsonl:3: has a token count that is no whole number",
    "b.json: is not valid JSON",
  ]);
  assert.partialDeepStrictEqual(skipped, { unrelated_files: 3, unknown_records: 1, unfinished_lines: 1 });
  assert.equal(total.calls, 3);
});

Deno.test("Claude Code: words in a command or a refusal are followed, and an edited first message is not", async () => {
  const refusal =
    "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nUse the other table here";
  const log = new ClaudeLog().user("The first version of it").reply({ written: 9 }).user(
    "<date-picker> is broken on phones",
    { parentUuid: null },
  )
    .user("<command-name>/fix</command-name>\n<command-args>leave the lock file alone</command-args>")
    .user([{ type: "tool_result", is_error: true, content: refusal }]).compact("Nothing.");
  const { sessions } = await summaryOfLogs({ log: log.text });
  assert.deepEqual(sessions[0].followed.map(({ text }) => text), [
    "<date-picker> is broken on phones",
    "leave the lock file alone",
    "Use the other table here",
  ]);
});

Deno.test("Codex: a turn that was rolled back is not followed, and its own summary call is no step", async () => {
  const rollBack = jsonLines([{ type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } }]);
  const lines = codex({ id: "a" }, 0, [RULE, [3000, 0], "A turn that I took back", [4000, 2900], [4100, 0], {
    kept: [RULE],
    message: "So far: Done.",
  }]).split(/(?<=\n)/);
  const session = await only(lines.toSpliced(-4, 0, rollBack).join(""));
  assert.deepEqual([fatesOf(session, "A turn that I took back"), session.calls, session.cache_breaks], [
    undefined,
    3,
    [],
  ]);
});

Deno.test("ATIF: embedded subagents count, a damaged step hides no other, and runs with one id stay apart", async () => {
  const step = (completion_tokens) => ({ source: "agent", metrics: { prompt_tokens: 1000, completion_tokens } });
  const file = (steps, more) => JSON.stringify({ schema_version: "ATIF-v1.8", session_id: "s", steps, ...more });
  const { total, damage } = await summaryOfLogs({
    a: file([step("many"), step(1)], { subagent_trajectories: [{ steps: [step(10)] }] }),
    b: file([step(100)]),
    c: file([step(1000)]).slice(0, -5),
  });
  assert.equal(total.usage.output, 111);
  assert.deepEqual(damage.map((fault) => fault.replace(/.*\//, "")), [
    "a: step 1 has a token count that is no whole number",
    "c: is not valid JSON",
  ]);
});

const usageOf = (input_tokens, output_tokens = 10) => ({ input_tokens, output_tokens, cache_read_input_tokens: 0 });
const replyLine = (id, usage, more) => ({
  type: "assistant",
  message: { id, model: "claude-sonnet-4-6", content: [], usage },
  ...more,
});

Deno.test("Claude Code: a subagent's calls in progress records count once, and its own file has the last word", async () => {
  const line = (output) =>
    replyLine("msg_sub", usageOf(700, output), { requestId: "r", isSidechain: true, agentId: "a1" });
  const progress = { type: "progress", data: { agentId: "a1", message: line(1) } };
  const parent = new ClaudeLog().user("Go").reply({ fresh: 1000 }).add(progress).add(progress).text;
  const alone = await summaryOfLogs({ "s.jsonl": parent });
  const both = await summaryOfLogs({
    "s.jsonl": parent,
    "s/subagents/agent-a1.jsonl": new ClaudeLog("t").add(line(50)).text,
  });
  assert.deepEqual([alone, both].map(({ total: { calls, usage } }) => [calls, usage.prompt, usage.output]), [
    [2, 1700, 101],
    [2, 1700, 150],
  ]);
});

Deno.test("Claude Code: an advisor's tokens cost its own model's price, and its summary calls join their conversation", async () => {
  const iterations = [
    { type: "message", ...usageOf(3000, 300) },
    { type: "advisor_message", model: "claude-opus-4-6", ...usageOf(80_000, 4000) },
  ];
  const line = replyLine("m", { ...usageOf(3000, 300), iterations }, { requestId: "r" });
  const sideCall = (attachment) => ({
    type: "attachment",
    isSidechain: true,
    attachment: { type: "model_call", source: "compact", ...attachment },
  });
  const { sessions, by_model } = await summaryOfLogs({
    "s.jsonl": new ClaudeLog().user("Go").add(line).add(line).text,
    "s/subagents/model-calls/calls.jsonl.record":
      new ClaudeLog("t").add(sideCall({ sent: { model: "claude-haiku-4-5" } }))
        .add(sideCall({ came: { requestId: "q", usage: usageOf(1000, 0) } })).text,
  });
  assert.deepEqual([sessions.length, by_model.map(({ name, cost_usd }) => [name, cost_usd])], [1, [
    ["claude-opus-4-6", 0.5],
    ["claude-sonnet-4-6", 0.0135],
    ["claude-haiku-4-5", 0.001],
  ]]);
});

Deno.test("Claude Code: calls behind a relay stay apart, and a copy with a new request id counts once", async () => {
  const relayed = (id, minutes) => {
    const log = new ClaudeLog(id).wait(minutes);
    for (const size of [1000, 1100, 1200]) log.user("Go on").add(replyLine("relay", usageOf(size)));
    return log.text;
  };
  assert.equal((await summaryOfLogs({ a: relayed("a", 0), b: relayed("b", 9), copy: relayed("a", 0) })).total.calls, 6);
  const original = claude().text;
  const { total } = await summaryOfLogs({ a: original, b: original.replaceAll("req_", "other_") });
  assert.equal(total.calls, 3);
});

Deno.test("Claude Code: what a hook adds after a compaction is in the new context, and so is the kept reply", async () => {
  const log = new ClaudeLog().user(RULE).reply({ written: 9, tool: { name: "Bash", input: { command: "make" } } });
  const compactMetadata = { preservedSegment: { headUuid: log.records.at(-1).uuid } };
  log.add({ type: "system", subtype: "compact_boundary", compactMetadata }).user("Nothing.", { isCompactSummary: true })
    .add({ type: "attachment", attachment: { type: "hook_success" }, rendered: [{ content: RULE }] });
  const session = await only(log.text);
  assert.deepEqual([fatesOf(session, RULE), session.compactions[0].commands_gone], [["word_for_word"], []]);
});

Deno.test("one model has one row and a price, under Bedrock's and Vertex's names too", async () => {
  const names = ["claude-sonnet-4-5", "claude-sonnet-4-5@20250929", "global.anthropic.claude-sonnet-4-5-20250929-v1:0"];
  const log = new ClaudeLog().user("Go");
  names.forEach((model, index) => log.reply({ fresh: 1000 * 10 ** index, output: 0, model }));
  const { by_model } = await summaryOfLogs({ log: log.text });
  assert.deepEqual(by_model.map(({ name, cost_usd }) => [name, cost_usd]), [["claude-sonnet-4-5", 0.333]]);
});

Deno.test("Codex: a summary call at OpenAI counts, and a fork that points to its parent follows the words typed there", async () => {
  const counts = (input_tokens) => ({ input_tokens, cached_input_tokens: 0, output_tokens: 50 });
  const usageRecord = (response_id, size) => ({
    type: "token_usage_record",
    payload: { response_id, usage: counts(size) },
  });
  const [meta, ...start] = codex({ id: "parent" }, 0, [RULE, [3000, 0]]).trim().split("\n").map((line) =>
    JSON.parse(line)
  );
  const parent = [meta, ...start.toSpliced(-2, 0, usageRecord("r1", 3000))];
  const later = codex({}, 0, ["Only the parent was told this"]).split(/(?<=\n)/).slice(2).join("");
  const history_base = { thread_id: "parent", end_ordinal_exclusive: parent.length };
  const fork = codex({ id: "fork", history_base }, 1, []) +
    jsonLines([usageRecord("r2", 3500), { type: "compacted", payload: { message: "", replacement_history: [] } }]);
  const { sessions, damage } = await summaryOfLogs({ a: jsonLines(parent) + later, b: fork });
  assert.deepEqual(sessions.map(figures), [["codex", 1, [3000, 0, 0, 50], 0], ["codex", 1, [3500, 0, 0, 50], 1]]);
  assert.deepEqual([sessions[1].followed.map(({ text }) => text), sessions[1].context, damage], [
    [RULE, RULE],
    [3000],
    [],
  ]);
  assert.match((await summaryOfLogs({ b: fork })).damage[0], /starts in the conversation parent, which is not among/);
});

Deno.test("Codex: a fork is read although its compressed parent is cut short", async () => {
  const noise = Array.from({ length: 4000 }, () => crypto.randomUUID()).join(" ");
  const history_base = { thread_id: "parent", end_ordinal_exclusive: 10 };
  const cwd = folder({ fork: codex({ id: "fork", history_base }, 1, ["Go on", [3500, 0]]) });
  const packed = gzipSync(codex({ id: "parent" }, 0, [RULE, [3000, 0], noise, [4000, 0]]));
  Deno.writeFileSync(`${cwd}/parent.gz`, packed.subarray(0, packed.length / 4));
  const { sessions, damage } = await summaryOfPaths([cwd]);
  assert.deepEqual(sessions.map(({ usage }) => usage.prompt), [3000, 3500]);
  assert.match(damage.join(), /^[^,]*parent\.gz: cannot be read[^,]*$/);
});

Deno.test("opencode: its store gives what its export gives, and no other database is a log", async () => {
  const cwd = folder();
  const info = { role: "assistant", modelID: "gpt-5.4", time: { created: 1 }, tokens: { input: 100, output: 5 } };
  using store = new DatabaseSync(`${cwd}/opencode.db`);
  store.exec(`CREATE TABLE session (id, parent_id, directory, time_created);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, session_id, data);
    INSERT INTO session VALUES ('s', NULL, '/shop', 1), ('fork', NULL, '/shop', 2);
    INSERT INTO message VALUES ('m', 's', 1, '${JSON.stringify(info)}'), ('n', 'fork', 1, '${JSON.stringify(info)}')`);
  using other = new DatabaseSync(`${cwd}/other.db`);
  other.exec("CREATE TABLE a (b)");
  const { sessions, unrelated } = await summaryOfPaths([cwd]);
  const exported = await only(JSON.stringify({ info: { directory: "/shop" }, messages: [{ info, parts: [] }] }));
  assert.deepEqual([sessions, unrelated], [[{ ...exported, file: `${cwd}/opencode.db#s` }], [`${cwd}/other.db`]]);
});

Deno.test("Gemini CLI: a reply that is written again counts once, and kept messages are not typed twice", async () => {
  const recent = "Now add the tax to each invoice";
  const user = (id, text) => ({ id, type: "user", content: [{ text }] });
  const tokens = { input: 9000, cached: 1000, output: 40, thoughts: 7 };
  const reply = { id: "r", type: "gemini", content: "", model: "gemini-2.5-pro", tokens };
  const records = [
    { sessionId: "s", projectHash: "p" },
    user("a", `<hook_context>Always sign your commits.</hook_context>\n\n${RULE}`),
    reply,
    { ...reply, toolCalls: [{ id: "c", name: "run_shell_command", args: { command: "make" } }] },
    user("b", recent),
    user("c", "<state_snapshot>Work went on.</state_snapshot>"),
    user("d", recent),
    { $patch: { removeIds: ["a", "r", "b"] } },
  ];
  const session = await only(jsonLines(records));
  assert.deepEqual([figures(session), session.compactions[0].commands_gone], [
    ["gemini-cli", 1, [9000, 1000, 0, 47], 1],
    ["make"],
  ]);
  assert.deepEqual(session.followed.map(({ text, fates }) => [text, fates[0].fate]), [
    [RULE, "gone"],
    [RULE, "gone"],
    [recent, "word_for_word"],
  ]);
  const older = await only(JSON.stringify({ ...records[0], messages: [records[1], records[3]] }, null, 2));
  assert.deepEqual(older.usage, session.usage);
});

Deno.test("Gemini CLI: the project is named in a file beside its chats", async () => {
  const log = (id) =>
    jsonLines([{ sessionId: id, projectHash: "p" }, { id, type: "gemini", tokens: { input: 9, output: 1 } }]);
  const { by_project } = await summaryOfLogs({
    "shop/.project_root": "/work/chats/shop\n",
    "shop/chats/session-a.jsonl": log("a"),
    "shop/chats/a/subagent.jsonl": log("b"),
    "old/chats/session-c.jsonl": log("c"),
  });
  assert.deepEqual(by_project.map(({ name, calls }) => [name, calls]).sort(), [["/work/chats/shop", 2], [
    "unknown",
    1,
  ]]);
});

Deno.test("Qwen Code: a step counts once, and a summary call and a subagent's count from the telemetry", async () => {
  const told = (input_token_count, more) => ({
    type: "system",
    subtype: "ui_telemetry",
    systemPayload: {
      uiEvent: { "event.name": "qwen-code.api_response", input_token_count, output_token_count: 5, ...more },
    },
  });
  const reply = (promptTokenCount, more) => ({
    type: "assistant",
    message: { role: "model", parts: [{ text: "Done." }] },
    usageMetadata: { promptTokenCount, candidatesTokenCount: 5 },
    ...more,
  });
  const compressedHistory = [{ role: "user", parts: [{ text: "<state_snapshot>Work went on.</state_snapshot>" }] }];
  const lines = (minutes, records) =>
    jsonLines(records.map((record, index) => ({ uuid: `${minutes} ${index}`, timestamp: timeAt(minutes), ...record })));
  const { sessions } = await summaryOfLogs({
    main: lines(0, [
      { type: "user", message: { role: "user", parts: [{ text: RULE }] } },
      told(1000),
      reply(1000),
      told(20, { subagent_id: "a1" }),
      told(300),
      { type: "system", subtype: "chat_compression", systemPayload: { compressedHistory } },
    ]),
    subagent: lines(1, [reply(20, { agentId: "a1", isSidechain: true })]),
  });
  assert.deepEqual([sessions.map(figures), fatesOf(sessions[0], RULE)], [[["qwen-code", 3, [1320, 0, 0, 15], 1]], [
    "gone",
  ]]);
});

Deno.test("ATIF as Harbor writes it has compactions, one-hour writes, and a price for a full miss", async () => {
  const agent = (prompt_tokens, more, message = "") => ({
    source: "agent",
    message,
    metrics: { prompt_tokens, completion_tokens: 0, ...more },
  });
  const file = (name, model_name, steps) =>
    JSON.stringify({ schema_version: "ATIF-v1.7", agent: { name, model_name }, steps });
  const extra = { cache_creation_input_tokens: 1000, cache_creation: { ephemeral_1h_input_tokens: 1000 } };
  const claude = await only(file("claude-code", "claude-opus-4-5", [
    { source: "user", message: RULE },
    agent(1000, { extra }),
    { ...agent(7), model_name: "<synthetic>" },
    { source: "user", message: "This session is being continued from a previous conversation. Work went on." },
    agent(2000, { cached_tokens: 1000 }),
  ]));
  // $10 a write for an hour, $5 in and $0.50 a hit, for a million.
  assert.deepEqual([claude.calls, claude.cost_usd, fatesOf(claude, RULE)], [2, 0.0155, ["gone"]]);
  const steps = [agent(90_000, { cached_tokens: 5000 }), agent(91_000, {}, "A summary."), agent(12_000, {})];
  const codex = await only(file("codex", "gpt-5.4", [{ source: "user", message: RULE }, ...steps]));
  assert.deepEqual([fatesOf(codex, RULE), codex.cache_breaks.map(({ cause }) => cause)], [["unknown"], ["compaction"]]);
  const stated = await only(file("other", "gpt-4o", [agent(4000, { cost_usd: 0.01 })]));
  assert.deepEqual([stated.usage.cached, stated.cost_usd], [null, 0.01]);
});

Deno.test("ATIF: the user's words are followed into a continuation file", async () => {
  const boundary = {
    source: "system",
    message: "",
    extra: { context_management: { type: "compaction", boundary: "replace" } },
  };
  const file = (session_id, steps) => JSON.stringify({ schema_version: "ATIF-v1.8", session_id, steps });
  const { sessions } = await summaryOfLogs({
    "trajectory.json": file("s", [{ source: "user", message: RULE }, boundary]),
    "trajectory.cont-1.json": file("s-cont-1", [{ source: "user", message: RULE, is_copied_context: true }, boundary]),
    "trajectory.cont-2.json": file("s-cont-2", [{ source: "user", message: "Go on.", is_copied_context: true }]),
  });
  assert.deepEqual(sessions.map((session) => fatesOf(session, RULE)), [["word_for_word", "gone"]]);
});

Deno.test("compressed logs are read, and what is no log is named and never waited for", async () => {
  const { text } = claude();
  const cwd = folder({
    "other-agent.jsonl": jsonLines([{ type: "session", cwd: "/shop" }, { type: "assistant/message", data: {} }]),
  });
  Deno.writeFileSync(`${cwd}/a.jsonl.gz`, gzipSync(text));
  Deno.writeFileSync(`${cwd}/b.jsonl.zst`, zstdCompressSync(text.replaceAll("msg_s", "msg_t")));
  Deno.writeFileSync(`${cwd}/cut.jsonl.zst`, zstdCompressSync(text).subarray(0, 200));
  sh("mkfifo pipe.jsonl", cwd);
  const { total, unrelated, damage } = await summaryOfPaths([cwd]);
  assert.deepEqual([total.calls, unrelated], [6, [`${cwd}/other-agent.jsonl`, `${cwd}/pipe.jsonl`]]);
  assert.match(damage.join(), /^[^,]*cut\.jsonl\.zst: cannot be read[^,]*$/);
});

Deno.test("a log that is loaded whole has each call with its result, and its totals need none of them", async () => {
  const result = (tool_use_id, content) => [{ type: "tool_result", tool_use_id, content }];
  const write = { name: "Write", input: { file_path: "a.ts", content: "x".repeat(400) } };
  const log = new ClaudeLog().user(RULE).reply({ written: 9, tool: write });
  const { id } = log.records.at(-1).message;
  log.add({ type: "attachment", attachment: { type: "queued_command", prompt: "Hurry" } }).user(
    result(id, "y".repeat(800)),
  )
    .user(result("lost", "Of no call")).reply({ written: 9, tool: { name: "Bash", input: {} } }).reply({ written: 9 });
  const [whole, light] = await Promise.all(["whole", "totals"].map(async (load) => {
    const trajectory = await trajectoryOfLog(log.text, load);
    return contextAt(trajectory, trajectory.calls.at(-1));
  }));
  assert.equal(pairingFault(whole), undefined);
  assert.deepEqual(whole.map(({ content }) => content), [RULE, "", "y".repeat(800), "Hurry", "", NO_RESULT]);
  assert.deepEqual([whole[1].reasoning, JSON.parse(whole[1].calls[0].arguments)], ["Hm.", write.input]);
  assert.doesNotMatch(JSON.stringify(light), /xxx|yyy|Hm/);
  assert.ok(Math.abs(estimateTokens(light) - estimateTokens(whole)) < 10);
});
