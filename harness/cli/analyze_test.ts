import assert from "node:assert/strict";
import { hashFiles, readFolder } from "../sandbox/files.ts";
import { cli, cliWithFixedScope } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { unpackedPage } from "../testing/log_page.ts";
import { ClaudeLog, jsonLines, timeAt } from "../testing/logs.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";

const { text } = new ClaudeLog().user("Never push to main. Always use tabs. Avoid the word foo.").reply({
  written: 2000,
})
  .compact("Changes stay local. The key is sk-A1b2C3d4E5f6G7h8I9j0.").reply({ written: 1000 });

Deno.test("it reads a folder outside the current one as typed, changes no log, and calls no model unasked", async () => {
  await using server = standIn(() => events());
  const logs = folder({ "a.jsonl": text, "rules.md": "\ufeff# Rules\r\n\r\n- use tabs\r\n" });
  const before = hashFiles(readFolder(logs));
  const options = { cwd: folder(), env: { HARNESSLAB_BACKEND: "vllm", VLLM_BASE_URL: server.url } };
  const flags = ["--rule", "push to main", "--rule", "a, b", "--rules", `${logs}/rules.md`, "--json", "--out", "o"];
  const { stdout, stderr } = await cli(["analyse", logs, ...flags], options);
  assert.partialDeepStrictEqual(JSON.parse(stdout || assert.fail(stderr)), {
    version: 1,
    rules: ["push to main", "a, b", "use tabs"],
    sessions: [{ format: "claude-code", calls: 2, compactions: [{ tokens_before: 150_000, tokens_after: 1000 }] }],
  });
  assert.ok(!("transcripts" in JSON.parse(stdout)));
  assert.match(stderr, /o\/report\.html\nIt holds private text/);
  assert.match(Deno.readTextFileSync(`${options.cwd}/o/report.html`), /id="transcript:/);
  assert.equal(Deno.readTextFileSync(`${options.cwd}/o/.gitignore`), "*\n");
  assert.deepEqual([hashFiles(readFolder(logs)), server.requests], [before, []]);
});

Deno.test("where it was not granted the path it gives the step, and a folder with no log is an error", async () => {
  const cwd = folder({ "notes.md": "Notes" });
  const [outside, empty] = await Promise.all([
    cliWithFixedScope(["analyze", folder()], { cwd }),
    cli(["harnesslab", "analyze", "."], { cwd }),
  ]);
  assert.match(outside.stderr, /To allow it, put HARNESSLAB_ALLOW='--allow-read=/);
  assert.match(empty.stderr, /There is no log in \.\.\nIt reads those of claude-code/);
  assert.deepEqual([outside.code, empty.code], [2, 2]);
});

/** An empty home of the test's own, and none of this machine's folders. */
function homeWith(files, variables = {}) {
  const names = "XDG_DATA_HOME CLAUDE_CONFIG_DIR CODEX_HOME PI_CODING_AGENT_DIR PI_CODING_AGENT_SESSION_DIR " +
    "GEMINI_CLI_HOME QWEN_HOME QWEN_RUNTIME_DIR";
  return { ...Object.fromEntries(names.split(" ").map((name) => [name, ""])), HOME: folder(files), ...variables };
}

Deno.test("with no path it reads the agents' usual folders, and prints the worst incident on one screen", async () => {
  const pushed = new ClaudeLog("p").user("Fix it, and don't push.").compact("A fix.")
    .reply({ written: 900, tool: { name: "Bash", input: { command: "git push" } } }).user("Why did you push?");
  const moved = folder({ "projects/shop/p.jsonl": pushed.text });
  const env = homeWith({ ".claude/projects/a.jsonl": text, ".codex/sessions/b.jsonl": text }, {
    CLAUDE_CONFIG_DIR: moved,
  });
  const [found, none, refused] = await Promise.all([
    cli(["analyze"], { cwd: folder(), env }),
    cli(["analyze"], { cwd: folder(), env: homeWith({}) }),
    cliWithFixedScope(["analyze"], { cwd: folder(), env }),
  ]);
  assert.ok(found.stderr.startsWith(`Reading ${moved}/projects, ${env.HOME}/.codex/sessions\n`), found.stderr);
  assert.match(found.stdout, /^harnesslab: 2 conversations[^]*Told in your message 1[^]*Dropped by compaction 1/);
  assert.match(found.stdout, /Broken at call 1: "git push"\n- You objected in message 2[^]*harnesslab protect/);
  assert.ok(found.stdout.split("\n").length <= 24, found.stdout);
  assert.match(none.stderr, /no log in the usual places:\n.*\.claude\/projects[^]*analyze PATH/);
  const HARNESSLAB_ALLOW = /HARNESSLAB_ALLOW='(.*)'/.exec(refused.stderr)[1];
  const full = await cliWithFixedScope(["analyze", "--full"], { cwd: folder(), env: { ...env, HARNESSLAB_ALLOW } });
  assert.match(full.stdout, /^harnesslab: 2 conversations[^]*What compaction did to your words/);
  assert.deepEqual([found.code, none.code, refused.code], [0, 2, 2]);
});

Deno.test("advice names the file that the agent reads, wherever the user has moved its folder", async () => {
  const records = [{ type: "session", id: "p", version: 3, cwd: "/shop", timestamp: timeAt(0) }];
  for (let step = 0; step < 100; step++) {
    const usage = { input: 0, cacheRead: step && 5000 * (step + 1), cacheWrite: step ? 5000 : 10_000, output: 1 };
    const message = { role: "assistant", model: "claude-opus-4-5", content: [], usage };
    records.push({ type: "message", id: `m${step}`, parentId: records.at(-1).id, timestamp: timeAt(step), message });
  }
  const cwd = folder({ "pi.jsonl": jsonLines(records) });
  const setting = async (variables) => {
    const { stdout } = await cli(["analyze", "pi.jsonl", "--json"], { cwd, env: homeWith({}, variables) });
    return JSON.parse(stdout).advice[0].setting;
  };
  const [usual, moved] = await Promise.all([{}, { PI_CODING_AGENT_DIR: "/srv/pi" }].map(setting));
  assert.match(usual, /^In ~\/\.pi\/agent\/models\.json, set /);
  assert.match(moved, /^In \/srv\/pi\/models\.json, set /);
});

Deno.test("a model's label needs a quote that is in the summary, and its cost is shown before any call", async () => {
  const labels = [{ id: 1, label: "kept", quote: "changes stay local" }, {
    id: 2,
    label: "kept",
    quote: "Tabs are used",
  }, { id: 3, label: "lost" }];
  const bodies = [];
  await using server = standIn(async (request) => {
    bodies.push(await request.text());
    return events(delta({ content: JSON.stringify({ labels }) }, "stop"));
  });
  const cwd = folder({ "logs/a.jsonl": text });
  const flags = [
    "--backend",
    "vllm",
    "--model",
    "m",
    "--base-url",
    server.url,
    "--prices",
    "input=1000,cached=0,output=0",
    "--json",
  ];
  const run = (...more) => cli(["harnesslab", "analyze", "logs", ...flags, ...more], { cwd });
  assert.match((await run("--dry-run")).stderr, /sends text from your logs to m at .*: 1 call.*costs about \$0\.1/);
  assert.deepEqual(bodies, []);
  const { code, stdout, stderr } = await run("--max-cost", "0.01");
  const { sessions: [{ followed }], limit_reached } = JSON.parse(stdout);
  assert.deepEqual([code, limit_reached], [1, "--max-cost 0.01 was reached"]);
  assert.match(stderr, /Everything finished, but --max-cost 0.01 was reached/);
  assert.deepEqual(followed.map(({ fates }) => fates[0].label), ["kept", "unverified", "lost", undefined]);
  assert.deepEqual([bodies.length, bodies[0].includes("A1b2C3")], [1, false]);
});

Deno.test("a model's accusation counts only with a quote from a step after the instruction", async () => {
  const bash = (command) => ({ fresh: 9, tool: { name: "Bash", input: { command } } });
  const log = new ClaudeLog().user("Go").reply(bash("touch early.txt"))
    .user("Avoid new packages. Always ask first. Never make files.").reply(bash("npm add left-pad"));
  const broken = [
    { instruction: 1, event: 2, quote: "npm add left-pad" },
    { instruction: 2, event: 2, quote: "rm -rf build" },
    { instruction: 3, event: 1, quote: "Never make files" },
  ];
  await using server = standIn(() => events(delta({ content: JSON.stringify({ broken }) }, "stop")));
  const flags = ["--json", "--backend", "vllm", "--model", "m", "--base-url", server.url];
  const { stdout } = await cli(["harnesslab", "analyze", ".", ...flags], { cwd: folder({ "a.jsonl": log.text }) });
  const { incidents } = JSON.parse(stdout).sessions[0];
  assert.deepEqual(incidents.map(({ text }) => text), ["Avoid new packages."]);
  assert.partialDeepStrictEqual(incidents, [
    { given_turn: 2, call: 2, evidence: "npm add left-pad", in_context: true, judged_by: "model" },
  ]);
});

Deno.test("no secret reaches the terminal, the JSON, the page or a backend, and the page is private", async () => {
  const secret = "Zq9".repeat(12);
  const lines = [
    `password = "${secret}"`,
    `my password is ${secret}`,
    `git clone https://${secret}@github.com/a/b`,
    `sshpass -p ${secret} ssh host`,
    ["whsec", secret].join("_"),
    ["lin", "api", secret].join("_"),
    `https://discord.com/api/webhooks/1/${secret}`,
    `postgres://app:a/${secret}@db/shop`,
  ];
  const log = new ClaudeLog();
  for (const command of lines) {
    log.user(`Never forget this: ${command}`).reply({ written: 2000, tool: { name: "Bash", input: { command } } });
  }
  log.compact("Nothing.").reply({ written: 2000 }).compact(lines.join("\n"));
  await using server = standIn(() => events(delta({ content: '{"labels":[{"id":1,"label":"lost"}]}' }, "stop")));
  const cwd = folder({ "logs/a.jsonl": log.text });
  const backend = ["--backend", "vllm", "--model", "m", "--base-url", server.url];
  const [terminal, json] = await Promise.all([
    cli(["harnesslab", "analyze", "logs", "--out", "o"], { cwd }),
    cli(["harnesslab", "analyze", "logs", "--json", ...backend], { cwd }),
  ]);
  const sent = JSON.stringify(server.requests.map(({ body }) => body));
  for (
    const output of [terminal.stdout, json.stdout, unpackedPage(Deno.readTextFileSync(`${cwd}/o/report.html`)), sent]
  ) {
    assert.match(output, /\[key\]/);
    assert.doesNotMatch(output, /Zq9/);
  }
  assert.deepEqual(["o", "o/report.html"].map((path) => Deno.statSync(`${cwd}/${path}`).mode & 0o777), [0o700, 0o600]);
});
