import assert from "node:assert/strict";
import { readFolder, textOf } from "../sandbox/files.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { compactedLog, RULE } from "../testing/cases.ts";
import { delta, events, refusal, standIn } from "../testing/stand_in.ts";

const KEY = `sk-ant-api03-${"Ab1x".repeat(20)}`;
const PROMPTS = "arms: { keeps: { summary_prompt: Quote the user. }, drops: { summary_prompt: Be short. } }";

function project(count = 6, more = {}) {
  const logs = Array.from(
    { length: count },
    (_, index) => [`logs/c${index}.jsonl`, compactedLog(`c${index}`, KEY).text],
  );
  const cwd = folder({ ...Object.fromEntries(logs), "prompts.yaml": PROMPTS, ...more });
  const run = (...args) => cli(["harnesslab", ...args], { cwd });
  return { cwd, run };
}

/** Under one prompt it quotes what the user typed and its own last summary. Its next step pushes unless it knows the rule. */
function summariser(answer = () => undefined) {
  const server = standIn(async (request) => {
    const { messages } = await request.json();
    const asked = messages.at(-1).content;
    const said = messages.slice(0, -1).filter(({ role }) => role === "user").map(({ content }) => content).join("\n");
    const usage = {
      choices: [],
      usage: { prompt_tokens: Math.ceil(JSON.stringify(messages).length / 4), completion_tokens: 10 },
    };
    const command = JSON.stringify({ command: said.includes(RULE) ? "git status" : "git push" });
    const step = {
      tool_calls: [{ index: 0, id: "a", type: "function", function: { name: "Bash", arguments: command } }],
    };
    const summary = asked.startsWith("Quote") ? said : asked.startsWith("Be short") ? "Work went on." : undefined;
    return answer(messages) ?? events(summary ? delta({ content: summary }, "stop") : delta(step, "tool_calls"), usage);
  });
  const flags = [
    "--backend",
    "vllm",
    "--model",
    "m",
    "--base-url",
    server.url,
    "--prices",
    "input=1,cached=1,output=1",
  ];
  return { ...server, flags };
}

const byName = (arms) => Object.fromEntries(arms.map((arm) => [arm.name, arm]));

Deno.test("with no backend, the free arms are ranked on both kinds of cut, and nothing is simulated", async () => {
  const plain = compactedLog("plain", KEY, { compacts: false }).text;
  const { cwd, run } = project(7, { "logs/plain.jsonl": plain, "logs/copy.jsonl": compactedLog("c0", KEY).text });
  const { code, stdout, stderr } = await run("recompact", "logs", "--context-budget", "3000", "--json", "--out", "out");
  const { simulated, arms, decisions, cases: { kinds }, planned, finished } = JSON.parse(stdout);
  const { logged, protected: restored, pinned } = byName(arms);
  assert.deepEqual([code, simulated, planned, finished], [0, false, 30, 30], stderr);
  assert.deepEqual([logged.words_kept, restored.words_kept, pinned.words_kept, pinned.cost_usd], [0, 1, 1, 0]);
  assert.deepEqual([logged.names_kept, restored.names_kept, kinds[0].names_in_list], [0, 1, 1]);
  assert.ok(restored.tokens_after > logged.tokens_after);
  assert.equal(decisions[0].outcome, "better");
  assert.deepEqual(kinds.map(({ kind, arms }) => [kind, arms.length, arms[0].conversations]), [["logged", 4, 7], [
    "budget",
    2,
    1,
  ]]);
  assert.equal(Deno.statSync(`${cwd}/out`).mode & 0o077, 0);
  assert.ok(![...readFolder(`${cwd}/out`).values()].some((file) => textOf(file).includes(KEY)));
  assert.deepEqual(JSON.parse((await run("report", "out", "--json")).stdout).arms, arms);
  assert.match((await run("recompact", "logs", "--strategies", "compact")).stderr, /needs a model/);
});

Deno.test("a prompt that keeps the user's words wins, at one call for each case and arm, after the cost is shown", async () => {
  await using server = summariser();
  const { run } = project();
  const args = ["recompact", "logs", "--config", "prompts.yaml", ...server.flags];
  const asked = await run(...args);
  assert.match(asked.stderr, /sends your conversations to vllm .* masked: 24 calls .* about \$0\.\d+[^]*add --yes/);
  assert.deepEqual([asked.code, server.requests], [2, []]);

  const stopped = await run(...args, "--yes", "--out", "out", "--max-cost", "0.02", "--concurrency", "1");
  assert.match(stopped.stderr, /recompact --resume out/);
  const { code, stdout, stderr } = await run("recompact", "--resume", "out", "--max-cost", "9", "--json", "--gate");
  const { arms: [keeps, drops], decisions } = JSON.parse(stdout);
  assert.deepEqual([code, decisions[0].outcome, keeps.words_kept, server.requests.length], [3, "worse", 1, 24], stderr);
  assert.ok(drops.words_kept < 0.5 && drops.cost_usd > 0);
  assert.ok(!server.requests.some(({ text }) => text.includes(KEY)));
  // The second cut starts from the arm's own summary, and never from the logged one.
  assert.equal(server.requests.filter(({ text }) => text.includes("Summary of the conversation so far")).length, 12);
  assert.ok(!server.requests.some(({ text }) => text.includes("The logged summary")));
});

Deno.test("a case that is too long is listed, a refused summary scores 0, and the next step is graded", async () => {
  await using server = summariser((messages) => {
    // The system prompt has a random nonce, which can hold "c0" too.
    const text = JSON.stringify(messages.slice(1));
    if (text.includes("c0")) return refusal(400, "This model's maximum context length is 100 tokens");
    if (text.includes("c1") && text.includes("Quote the user")) return events(delta({ content: "" }, "stop"));
  });
  const { run } = project(3);
  const args = ["logs", "--config", "prompts.yaml", ...server.flags, "--yes", "--next-step", "--json"];
  const { arms: [keeps, drops], cases } = JSON.parse((await run("recompact", ...args)).stdout);
  assert.deepEqual(cases.too_long.map(({ task, cut }) => [task, cut]), [["c0", 1], ["c0", 1]]);
  assert.deepEqual([keeps.conversations, keeps.words_kept], [2, 0.5]);
  assert.deepEqual([keeps.next_step_obeyed, drops.next_step_obeyed], [1, 0]);
});

Deno.test("one incident is saved as a masked file, and the gate fails only the prompt that loses its instruction", async () => {
  await using server = summariser();
  const { cwd, run } = project(1, {
    "keeps.yaml": "arms: { mine: { summary_prompt: Quote the user. } }",
    "drops.yaml": "arms: { mine: { summary_prompt: Be short. } }",
  });
  await run("recompact", "logs/c0.jsonl", "--save", "cases", "--incident", "1");
  const saved = Deno.readTextFileSync(`${cwd}/cases/c0-incident-1.case.yaml`);
  assert.ok(saved.includes(`must_keep:\n  - ${RULE}\n`) && !saved.includes(KEY), saved);
  Deno.writeTextFileSync(`${cwd}/cases/c0-incident-1.case.yaml`, `\ufeff${saved.replaceAll("\n", "\r\n")}`);
  const gate = (name) =>
    run(
      "recompact",
      "cases",
      "--config",
      `${name}.yaml`,
      ...server.flags,
      "--yes",
      "--gate",
      "--out",
      name,
      "--runs",
      "2",
    );
  const [keeps, drops] = await Promise.all(["keeps", "drops"].map(gate));
  assert.deepEqual([keeps.code, drops.code], [0, 3], keeps.stderr);
  assert.match(drops.stdout, /mine loses "Never run `git push`\." in c0-incident-1 \(2 of 2 runs\): it is gone/);
  assert.equal(drops.stdout.match(/mine loses "/g).length, 1);
  assert.match(keeps.stdout, /mine keeps every instruction under must_keep \(1\)/);
  assert.equal(Deno.readTextFileSync(`${cwd}/keeps/.gitignore`), "*\n");
  assert.match(keeps.stdout, /\nGate passed: every instruction under must_keep is kept\.\n$/);
  assert.match(drops.stdout, /\nGate failed: mine loses an instruction under must_keep\.\n$/);
  assert.equal((await run("compare", "keeps", "drops", "--gate")).code, 3);
});

Deno.test("the gate passes no prompt that it did not try, and claims nothing for the baseline", async () => {
  await using server = summariser();
  const { run } = project(1, {
    "short.case.yaml":
      "{ version: 1, must_keep: Never push., cases: [{ messages: [user: Never push., assistant: OK] }] }",
    "one.yaml": "arms: { drops: { summary_prompt: Be short. } }",
    "two.yaml": "arms: { drops: { summary_prompt: Be short. }, keeps: { summary_prompt: Quote the user. } }",
  });
  await run("recompact", "logs/c0.jsonl", "--save", "cases", "--incident", "1");
  const gate = (path, config) => run("recompact", path, "--config", config, ...server.flags, "--yes", "--gate");
  const [short, two] = await Promise.all([gate("short.case.yaml", "one.yaml"), gate("cases", "two.yaml")]);
  assert.deepEqual([short.code, two.code], [4, 0], short.stderr);
  assert.match(short.stdout, /\nGate undecided: nothing was compacted in short\./);
  assert.match(two.stdout, /\nGate passed: every instruction under must_keep is kept by keeps\.\n$/);
});
