import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { allHookCode } from "../compaction/install/hook_code.ts";
import { hashFiles, readFolder } from "../sandbox/files.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { hookOutput } from "../testing/hooks.ts";
import { ClaudeLog, jsonLines } from "../testing/logs.ts";

const ALL = ["claude-code", "codex", "pi", "opencode", "qwen-code"];
const SETTINGS = '\ufeff{\r\n\t// Mine\r\n\t"env": { "KEY": "secret" }\r\n}\r\n';

function user(files = {}, homeFiles = {}, env = {}) {
  const [cwd, HOME] = [folder(files), folder(homeFiles)];
  const options = {
    cwd,
    env: { HOME, XDG_CONFIG_HOME: "", XDG_DATA_HOME: "", CODEX_HOME: "", CLAUDE_CONFIG_DIR: "", ...env },
  };
  return { cwd, HOME, protect: (...args) => cli(["protect", ...args], options) };
}

const state = (path) => hashFiles(readFolder(path));

let shared;
/** One install for the tests that only run it. */
function installed() {
  const { cwd, protect } = shared ? {} : user();
  return shared ??= protect(...ALL, "--yes").then(() => cwd);
}

Deno.test("protect shows its change and asks, is the same twice, and --remove gives back what was there", async () => {
  const { cwd, protect } = user({ ".claude/settings.local.json": SETTINGS, ".qwen/settings.json": "\n" });
  const before = state(cwd);
  const asked = await protect(...ALL);
  assert.match(asked.stdout, /Change \.claude\/settings\.local\.json\n[^]*\+\s+"matcher": "compact"/);
  assert.deepEqual([asked.code, /add --yes/.test(asked.stderr), state(cwd)], [2, true, before]);

  assert.match((await protect(...ALL, "--yes")).stdout, /type \/hooks in Codex[^]*adds little/);
  const once = state(cwd);
  assert.match((await protect(...ALL, "--yes")).stdout, /^Claude Code: is already protected/);
  assert.equal(state(cwd), once);

  assert.equal((await protect("--remove", "--yes")).code, 0);
  assert.equal(state(cwd), before);
  assert.deepEqual([...Deno.readDirSync(cwd)].map(({ name }) => name).sort(), [".claude", ".qwen"]);
});

Deno.test("one settings file that cannot be read, or a folder that is not ours, stops every change", async () => {
  const cases = [
    [{ ".codex/hooks.json": "{ broken" }, /hooks\.json:1: is not valid JSON/],
    [{ ".codex/harnesslab/installed.json": "{}", ".codex/harnesslab/settings.before": "{}" }, /a write that failed/],
    [{ ".codex/harnesslab/notes.md": "Mine" }, /was not written by protect/],
  ];
  for (const [files, message] of cases) {
    const { cwd, protect } = user(files);
    const before = state(cwd);
    const { code, stderr } = await protect("Claude", "codex", "--yes");
    assert.match(stderr, message);
    assert.deepEqual([code, state(cwd)], [2, before]);
  }
});

Deno.test("--global finds an agent by its variable, keeps a link, and --check reads whether the hook ran", async () => {
  const config = folder({ "projects/shop/old.jsonl": "", "dotfiles.json": SETTINGS });
  Deno.symlinkSync("dotfiles.json", `${config}/settings.json`);
  const { protect } = user({}, {}, { CLAUDE_CONFIG_DIR: config });
  assert.match((await protect("--global", "--yes")).stdout, /^Claude Code\n/);
  assert.match(Deno.readTextFileSync(`${config}/dotfiles.json`), /SessionStart/);

  const transcript_path = `${config}/projects/shop/s.jsonl`;
  const log = new ClaudeLog().wait(1e8).user("Never push").reply({ fresh: 1 });
  const check = (log) => {
    Deno.writeTextFileSync(transcript_path, log.text);
    return protect("claude-code", "--global", "--check");
  };
  const missing = await check(log.compact("Work.").reply({ fresh: 2 }));
  assert.deepEqual([missing.code, /did not run after the last compaction/.test(missing.stdout)], [1, true]);
  const content = [await hookOutput(`${config}/settings.json`, { transcript_path, source: "compact" })];
  log.compact("More.").add({ type: "attachment", attachment: { type: "hook_additional_context", content } });
  const ran = await check(log);
  assert.deepEqual([ran.code, /It ran after the last compaction/.test(ran.stdout)], [0, true]);
  assert.equal((await protect("--preview", transcript_path)).stdout, `${content}\n`);
});

Deno.test("the installed code imports no package", () => {
  const code = Object.values(allHookCode()).flatMap(Object.values).join("\n");
  const imported = [...code.matchAll(/^(?:import .*|\}) from "([^."][^"]*)"/gm)].map(([, name]) => name);
  assert.deepEqual(new Set(imported.map((name) => name.split(":")[0])), new Set(["node"]));
  assert.doesNotMatch(code, /\bDeno\./);
});

Deno.test("on any fault the hook adds nothing and exits with 0, and a damaged line costs only itself", async () => {
  const settings = `${await installed()}/.claude/settings.local.json`;
  const logs = folder({
    "s.jsonl": `\ufeff{ broken\r\n${new ClaudeLog().user("Never push").text}{"half`,
    "text": "Hello",
  });
  new Deno.Command("mkfifo", { args: [`${logs}/fifo`] }).outputSync();
  const input = (name, more) => ({ transcript_path: `${logs}/${name}`, source: "compact", ...more });
  const faults = [
    "",
    "null",
    input("none"),
    input("fifo"),
    input(""),
    input("text"),
    input("s.jsonl", { agent_id: "a" }),
  ];
  assert.deepEqual(await Promise.all(faults.map((fault) => hookOutput(settings, fault))), faults.map(() => ""));
  assert.match(await hookOutput(settings, input("s.jsonl")), /\[1\] "Never push"/);
});

Deno.test("Claude Code's hook follows forks that start at a compaction back to the first message", async () => {
  const log = new ClaudeLog().user("First").compact("Work.").user("Second").compact("More.").user("Third");
  const abandoned = new ClaudeLog("x").user("After the fork").records;
  const logs = folder({
    "a.jsonl": jsonLines([...log.records.slice(0, 3), ...abandoned]),
    "b.jsonl": jsonLines(log.records.slice(1, 6)),
    "c.jsonl": jsonLines(log.records.slice(4, 6)),
    "d.jsonl": jsonLines(log.records.slice(4)),
  });
  const input = { transcript_path: `${logs}/d.jsonl`, source: "compact" };
  const text = await hookOutput(`${await installed()}/.claude/settings.local.json`, input);
  assert.match(text, /\n\n\[1\] "First"\n\[2\] "Second"\n\[3\] "Third"\n\n/);
});

Deno.test("Codex's hook follows a fork into its parent, and leaves out what Codex kept", async () => {
  const typed = (text) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] });
  const item = (text) => ({ type: "response_item", payload: typed(text) });
  const meta = (payload) => ({ type: "session_meta", payload });
  const home = folder({
    "sessions/2026/01/01/rollout-1-p.jsonl": jsonLines([meta({ id: "p" }), item("Never push"), item("After the fork")]),
    "sessions/2026/01/02/rollout-2-c.jsonl": jsonLines([
      meta({ id: "c", history_base: { thread_id: "p", end_ordinal_exclusive: 2 } }),
      item("Add a page"),
      { type: "compacted", payload: { message: "Work.", replacement_history: [typed("Add a page")] } },
    ]),
  });
  const input = { transcript_path: `${home}/sessions/2026/01/02/rollout-2-c.jsonl`, source: "compact" };
  assert.match(
    await hookOutput(`${await installed()}/.codex/hooks.json`, input),
    /\n\n\[1\] "Never push"\n\n.*quoted: 2\./,
  );
});

Deno.test("Qwen Code gets the same text again when it resumes, and none before a compaction", async () => {
  const typed = (text) => ({ type: "user", uuid: text, message: { parts: [{ text }] } });
  const systemPayload = { compressedHistory: [{ role: "user", parts: [{ text: "Work." }] }] };
  const records = [
    typed("Never push"),
    { type: "system", subtype: "chat_compression", uuid: "c", systemPayload },
    typed("Later"),
  ];
  const transcript_path = `${folder()}/s.jsonl`;
  const output = async (count, source) => {
    Deno.writeTextFileSync(transcript_path, jsonLines(records.slice(0, count)));
    return hookOutput(`${await installed()}/.qwen/settings.json`, { transcript_path, source });
  };
  assert.equal(await output(1, "resume"), "");
  const text = await output(2, "compact");
  assert.match(text, /Never push/);
  assert.equal(await output(3, "resume"), text);
});

Deno.test("pi's extension stores the text once, and sends it after the summary in every request", async () => {
  const typed = (id) => ({ type: "message", id, message: { role: "user", content: id } });
  const entries = [typed("Never push"), typed("Add a page"), {
    type: "compaction",
    id: "c",
    summary: "Work.",
    firstKeptEntryId: "Add a page",
  }];
  let handler;
  const { default: load } = await import(pathToFileURL(`${await installed()}/.pi/extensions/harnesslab/index.js`));
  await load({
    on: (_, given) => handler = given,
    appendEntry: (customType, data) => entries.push({ type: "custom", customType, data }),
  });
  const sessionManager = { getBranch: () => entries, getSessionFile: () => "/s.jsonl" };
  const request = { messages: [{ role: "compactionSummary" }, { role: "user" }] };
  const first = handler(request, { sessionManager });
  assert.match(first.messages[1].content, /\n\n\[1\] "Never push"\n\n/);
  entries.push(typed("Later"));
  assert.deepEqual([handler(request, { sessionManager }), entries.length], [first, 5]);
  assert.deepEqual([handler(first, { sessionManager }), handler(request, {})], [undefined, undefined]);
});

Deno.test("opencode's plugin adds to a summary alone, and leaves out the messages that opencode keeps", async () => {
  const typed = (id) => ({ info: { id, sessionID: "s", role: "user" }, parts: [{ type: "text", text: id }] });
  const stored = [typed("Never push"), typed("Add a page"), {
    info: { id: "m", role: "assistant", summary: true },
    parts: [],
  }];
  const session = { get: () => ({ data: {} }), messages: () => ({ data: stored }) };
  const { default: load } = await import(pathToFileURL(`${await installed()}/.opencode/plugins/harnesslab.js`));
  const hooks = await load({ client: { session } });
  const complete = async (output = { text: "Work." }) => {
    await hooks["experimental.text.complete"]({ sessionID: "s", messageID: "m" }, output);
    return output.text;
  };
  assert.equal(await complete(), "Work.");
  hooks["experimental.session.compacting"]({ sessionID: "s" });
  hooks["experimental.chat.messages.transform"]({}, { messages: stored.slice(0, 1) });
  assert.match(await complete(), /^Work\.\n\n<[^]*\n\n\[1\] "Never push"\n\n[^]*opencode export s/);
});
