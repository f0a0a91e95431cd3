import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ClaudeLog, jsonLines, summaryOfLogs, timeAt } from "../../testing/logs.ts";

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
    .user([{ type: "tool_result", is_error: true, content: refusal }]).compact("Nothing.")
    .add({ type: "progress", data: { message: { type: "assistant", requestId: "r", message: { id: "m" } } } });
  const { sessions, skipped } = await summaryOfLogs({ log: log.text });
  assert.deepEqual(sessions[0].followed.map(({ text }) => text), [
    "<date-picker> is broken on phones",
    "leave the lock file alone",
    "Use the other table here",
  ]);
  assert.equal(skipped.subagent_calls, 1);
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
