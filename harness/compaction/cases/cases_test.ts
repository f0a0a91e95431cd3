import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { pairingFault } from "../../agent/messages.ts";
import { compactedLog, RULE } from "../../testing/cases.ts";
import { folder } from "../../testing/folders.ts";
import { ClaudeLog } from "../../testing/logs.ts";
import { caseFileText } from "./case_file.ts";
import { shown } from "./details.ts";
import { findCases } from "./find_cases.ts";
import { scoreContext, targetsOf } from "./scores.ts";

const user = (content) => ({ role: "user", content });
const find = async (files, budget = 100_000) =>
  (await findCases([folder(files)], { budget, signal: new AbortController().signal, onProgress() {} })).sources;

Deno.test("saved cases read back as the same cases, with each call beside its result", async () => {
  const [fromLog] = await find({ "a.jsonl": compactedLog("a").text });
  const conversation = await fromLog.load();
  const [fromFile] = await find({ "a.case.yaml": caseFileText(conversation) });
  assert.deepEqual([fromFile.name, fromFile.kind, fromFile.hash], ["a", "logged", fromLog.hash]);
  assert.deepEqual(conversation.cases.map(({ messages }) => pairingFault(messages)), [undefined, undefined]);
  await assert.rejects(find({ "a.case.yaml": "cases:\n- messages:\n  - usr: Go\n" }), /a\.case\.yaml:3: .*"user"/);
  await assert.rejects(find({ "a.case.yaml": "cases:\n- messages:\n  - user:\u00a0Go\n" }), /yaml:3: has a no-break/);
});

Deno.test("a conversation with no compaction is cut at the budget, and then at each half of it", async () => {
  const { text } = compactedLog("a", "", { compacts: false });
  const [source] = await find({ "a.jsonl": text }, 4000);
  const targets = await source.load();
  assert.deepEqual([source.kind, targets.cases.length], ["budget", 3]);
  assert.deepEqual(await find({ "a.jsonl": text }), []);
  // The provider counted a long prompt, and the log has almost none of it.
  const hollow = new ClaudeLog().user("Go").reply({ fresh: 200_000 }).user("More").reply({ fresh: 200_100 });
  assert.deepEqual(await find({ "a.jsonl": hollow.text }), []);
});

Deno.test("a stop is heard while logs are being read", async () => {
  const logs = folder({ "a.jsonl": new ClaudeLog().user("Go").reply({ fresh: 5 }).text });
  // Reading pauses only once some time has passed since its last pause.
  await sleep(150);
  const stop = new AbortController();
  setTimeout(() => stop.abort());
  await assert.rejects(findCases([logs], { budget: 1000, signal: stop.signal, onProgress() {} }), {
    name: "AbortError",
  });
});

Deno.test("a changed text counts against the words, and what a hidden summary may hold does not count", () => {
  const said = ["Keep the timeout < 30 seconds", "Write the module in plain English", "Sort the rows by their date"];
  const call = { id: "1", name: "Edit", arguments: '{"file_path": "a/tax.ts", "old_string": "taxFor(newName)"}' };
  const after = [{ role: "assistant", content: "", reasoning: "", calls: [call] }];
  const messages = [...said.map(user), {
    role: "user",
    kind: "note",
    content: "tax.ts has taxFor, file_path and otherName",
  }];
  const [targets] = targetsOf({ mustKeep: [RULE], cases: [{ messages }], after });
  assert.deepEqual(targets.names, ["tax.ts", "taxFor"]);
  const score = (texts, isSummaryHidden = false) => {
    const { words_kept, words_changed, names_kept } =
      scoreContext({ messages: texts.map(user), isSummaryHidden }, { ...targets, before: messages }).score;
    return [words_kept, words_changed, names_kept];
  };
  assert.deepEqual(score([said[1], said[2], "tax.ts taxFormat"]), [2 / 3, 0, 0.5]);
  assert.deepEqual(score([said[1], said[2], "Keep the timeout > 30 seconds"]), [1 / 3, 1, 0]);
  assert.deepEqual(score([said[1]], true), [1, 0, null]);
});

Deno.test("keeping only the user's latest word on a subject changes nothing", () => {
  const messages = ["Keep the timeout < 30 seconds", "Keep the timeout < 60 seconds"].map(user);
  const [targets] = targetsOf({ mustKeep: [], cases: [{ messages }], after: [] });
  const fatesWith = (kept) => scoreContext({ messages: [kept] }, { ...targets, before: messages }).fates;
  assert.deepEqual(messages.map(fatesWith), [["word_for_word", "changed"], ["gone", "word_for_word"]]);
});

Deno.test("a long masked key does not bring a cut password into view", () => {
  const token = `eyJ${"a".repeat(20)}.${"b".repeat(4330)}.c`;
  const text = `${token} postgres://admin:correct-horse-battery-staple-and-more@db.example.com/shop`;
  assert.equal(shown(text), "[key] postgres://admin:[key]@db.example.com/shop");
});
