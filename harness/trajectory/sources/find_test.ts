import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { folder } from "../../testing/folders.ts";
import { ClaudeLog, jsonLines, summaryOfLogs, summaryOfPaths } from "../../testing/logs.ts";
import { sh } from "../../testing/sandboxes.ts";
import { piecesOf } from "./bytes.ts";

const claude = (id) => new ClaudeLog(id).user("Go").reply({ fresh: 10 }).user("Go on").reply({ fresh: 20 });
const figures = ({ sessions, total, damage }) => [sessions.length, total.calls, total.usage.output, damage];

Deno.test("a whole conversation comes before a shorter copy, also if it is smaller on the disk", async () => {
  const { records, text } = claude("s");
  // pzstd starts a file with a frame that readers skip.
  const skipped = Buffer.from("502a4d180400000000000000", "hex");
  const zstd = zstdCompressSync(text);
  for (const [ending, packed] of [["gz", gzipSync(text)], ["zst", zstd], ["zst", Buffer.concat([skipped, zstd])]]) {
    // These end before the line that has the reply's whole output.
    const cwd = folder({ "a.jsonl": jsonLines(records.slice(0, 2)), "b.jsonl": jsonLines(records.slice(0, -1)) });
    Deno.writeFileSync(`${cwd}/c.jsonl.${ending}`, packed);
    assert.deepEqual(figures(await summaryOfPaths([cwd])), [1, 2, 200, []]);
  }
});

Deno.test("a gzip file is damaged wherever it is cut, and whole with any number of members", () => {
  const path = `${folder()}/log.gz`;
  const unpack = (packed) => {
    Deno.writeFileSync(path, packed);
    return Buffer.concat([...piecesOf(path)]).toString();
  };
  const { text } = claude("s");
  const packed = gzipSync(text);
  assert.equal(unpack(Buffer.concat([packed, gzipSync("more"), packed])), `${text}more${text}`);
  for (let length = 20; length < packed.length; length++) assert.throws(() => unpack(packed.subarray(0, length)));
});

Deno.test("an archive of several logs is not taken for one conversation", async () => {
  const cwd = folder({ "a.jsonl": claude("a").text, "b.jsonl": claude("b").text });
  sh("tar cf all.tar a.jsonl b.jsonl", cwd);
  Deno.writeFileSync(`${cwd}/all.tgz`, gzipSync(Deno.readFileSync(`${cwd}/all.tar`)));
  const summary = await summaryOfPaths([cwd]);
  assert.deepEqual([figures(summary), summary.unrelated], [[2, 4, 400, []], [`${cwd}/all.tar`, `${cwd}/all.tgz`]]);
});

Deno.test("a trial of Harbor counts once, from the agent's own log if that is there", async () => {
  const converted = (id) => {
    const step = { source: "agent", message: "Done.", metrics: { prompt_tokens: 9, completion_tokens: 1 } };
    return JSON.stringify({ schema_version: "ATIF-v1.7", session_id: id, agent: {}, steps: [step] }, null, 2);
  };
  const printed = claude("a").records.map(({ requestId: _, ...record }) => ({ ...record, parent_tool_use_id: null }));
  const places = [
    "sessions/projects/-app/a.jsonl",
    "sessions/2026/03/01/rollout-a.jsonl",
    "pi/sessions/a.jsonl",
    "qwen-sessions/-app/chats/a.jsonl",
    "gemini-cli.trajectory.jsonl",
    "mini-swe-agent.trajectory.json",
  ];
  for (const place of places) {
    const { sessions, skipped, unrelated } = await summaryOfLogs({
      [`one/agent/${place}`]: claude("a").text,
      "one/agent/claude-code.txt": jsonLines(printed),
      "one/agent/trajectory.json": converted("a"),
      "two/agent/trajectory.json": converted("b"),
    });
    assert.deepEqual(sessions.map(({ format }) => format).sort(), ["atif", "claude-code"], place);
    assert.deepEqual([skipped.copied_files, unrelated.length], [1, 1]);
  }
});

Deno.test("the workspace files that a result holds are no logs", async () => {
  const files = { "run/experiment.json": "{}", "run/files/0a1b": claude("a").text, "files/b.jsonl": claude("b").text };
  assert.deepEqual(figures(await summaryOfLogs(files)), [1, 2, 200, []]);
});

Deno.test("summary calls join their conversation if either file is compressed, or both", async () => {
  const came = { requestId: "q", model: "claude-haiku-4-5", usage: { input_tokens: 1000, output_tokens: 7 } };
  const part = "s/subagents/model-calls/calls.jsonl.record";
  const files = {
    "s.jsonl": claude("s").text,
    [part]: new ClaudeLog("t").add({ type: "attachment", attachment: { type: "model_call", came } }).text,
  };
  for (const packed of [["s.jsonl"], [part], ["s.jsonl", part]]) {
    const cwd = folder(files);
    for (const name of packed) {
      Deno.writeFileSync(`${cwd}/${name}.gz`, gzipSync(files[name]));
      Deno.removeSync(`${cwd}/${name}`);
    }
    assert.deepEqual(figures(await summaryOfPaths([cwd])), [1, 3, 207, []]);
  }
});
