import assert from "node:assert/strict";
import { seededRandom } from "../math/random.ts";
import { mockHandler } from "../models/mock/server.ts";
import { entriesOf, statOf } from "../sandbox/files.ts";
import { cli, finish, ROOT, start } from "../testing/cli.ts";
import { folder, readLines } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";

const sample = inFolder("sample", ruleTask());
const small = ["--tasks", "sample", "--context-budget", "2000", "--out", "o"];
const env = { DEEPSEEK_API_KEY: "sk-test-key" };
const mock = () => mockHandler([taskOf(ruleTask()).playbook], { seed: 0, ruleLoss: 0.3 });

/** The episodes, without timings or anything that depends on how warm the cache was. */
function episodes(path) {
  const cold = (key, value) => {
    // A call that was in flight at the stop is a failed try.
    if (key === "charges") return value.filter(({ kind }) => kind !== "failed");
    return /^(timing|cached|cache_breaks|cost_usd|probe_cost_usd|failed_usage)$/.test(key) ? undefined : value;
  };
  return readLines(`${path}/episodes.jsonl`).map((record) => JSON.stringify(record, cold)).sort();
}

/** The process that `deno task` started for us, below its own. */
function innermost(pid) {
  const child = sh(`pgrep -P ${pid}`)?.trim().split("\n")[0];
  return child ? innermost(Number(child)) : pid;
}

const namesIn = (path) => statOf(path) ? entriesOf(path).map(({ name }) => name) : [];

function callsIn(path) {
  const traces = namesIn(`${path}/traces`).map((name) => Deno.readTextFileSync(`${path}/traces/${name}`));
  return traces.flatMap((text) => text.match(/^\{"type":"call"/gm) ?? []).length;
}

Deno.test("killed at 20 random moments and resumed each time, a mock experiment ends as an undisturbed one does", async () => {
  const [calm, cwd] = [folder(sample), folder(sample)];
  const flags = ["experiment", ...small, "--runs", "40"];
  await cli(flags, { cwd: calm });
  const [all, random] = [callsIn(`${calm}/o`), seededRandom(1)];
  let kills = 0;
  for (let round = 0; round < 20; round++) {
    const before = callsIn(`${cwd}/o`);
    const child = start(round === 0 ? flags : ["experiment", "--resume", "o"], { cwd });
    let ended = false;
    const result = finish(child).finally(() => ended = true);
    // The process is held still while we look, so that it cannot finish on a busy machine.
    const goal = before + 1 + random() * all / 100;
    const nap = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    while (!ended && namesIn(`${cwd}/workspaces`).length === 0) await nap(10);
    for (const pid = innermost(child.pid); !ended;) {
      Deno.kill(pid, "SIGSTOP");
      const due = callsIn(`${cwd}/o`) >= goal;
      Deno.kill(pid, due ? "SIGKILL" : "SIGCONT");
      if (due && ++kills) break;
      await nap(random() * 10);
    }
    await result;
    Deno.removeSync(`${cwd}/workspaces`, { recursive: true });
    assert.ok(callsIn(`${cwd}/o`) >= before, "no finished call is lost");
  }
  const { code, stderr } = await cli(["experiment", "--resume", "o"], { cwd });
  assert.deepEqual([code, kills], [0, 20], stderr);
  assert.deepEqual(episodes(`${cwd}/o`), episodes(`${calm}/o`));
  assert.equal(callsIn(`${cwd}/o`), all);
});

Deno.test("only the call in flight is sent again, and the total is all that the provider billed", async () => {
  const handler = mock();
  let [child, billed] = [undefined, 0];
  await using server = standIn(async (request) => {
    if (server.requests.length % 9 === 0) return Deno.kill(innermost(child.pid), "SIGKILL"), refusal(500, "Gone");
    const response = await handler(request);
    billed += Number(/"prompt_tokens":(\d+)/.exec(await response.clone().text())[1]);
    return response;
  });
  const cwd = folder(sample);
  let args = [...small, "--runs", "1", "--concurrency", "1", "--backend", "deepseek", "--base-url", server.url];
  let result;
  do [result, args] = [await finish(child = start(["experiment", ...args, "--json"], { cwd, env })), [
    "--resume",
    "o",
  ]]; while (result.code > 128);
  const texts = server.requests.map(({ text }) => text);
  assert.deepEqual(
    texts.flatMap((text, index) => texts.indexOf(text) < index ? [index] : []),
    [9, 18, 27, 36, 45].filter((n) => n < texts.length),
  );
  const summary = JSON.parse(result.stdout);
  assert.deepEqual([result.code, summary.finished, summary.spent.usage.prompt], [0, 3, billed]);
});

Deno.test("two processes cannot write one folder", async () => {
  const [asked, release] = [Promise.withResolvers(), Promise.withResolvers()];
  await using server = standIn(async () => (asked.resolve(), await release.promise, refusal(401, "No")));
  const cwd = folder(sample);
  const first = cli(["experiment", ...small, "--backend", "deepseek", "--base-url", server.url], { cwd, env });
  await asked.promise;
  const second = await cli(["experiment", "--resume", "o"], { cwd, env }).finally(release.resolve);
  assert.match(second.stderr, /Another process is writing o/);
  assert.deepEqual([second.code, (await first).code], [2, 1]);
});

Deno.test(
  "bubblewrap: a full disk gives a clear error, and resume then works",
  { ignore: noBubblewrap() },
  async () => {
    const [calm, cwd] = [folder(sample), folder(sample)];
    await cli(["experiment", ...small], { cwd: calm });
    const task = `${Deno.execPath()} task -q --config ${ROOT}deno.json experiment`;
    const script = `${task} ${small.join(" ")} 2>first; echo $? >>first; cp -r o roomy`;
    sh(`mkdir o; env -u INIT_CWD bwrap --dev-bind / / --size 300000 --tmpfs ${cwd}/o sh -c '${script}'`, cwd);
    assert.match(
      Deno.readTextFileSync(`${cwd}/first`),
      /stopped early: the disk is full. Free some space.\nTo go on: experiment --resume o\n(?![^]* at )[^]*1\n$/,
    );
    assert.equal((await cli(["experiment", "--resume", "roomy"], { cwd })).code, 0);
    assert.deepEqual(episodes(`${cwd}/roomy`), episodes(`${calm}/o`));
  },
);

Deno.test("report merges experiments of one design as more runs, and refuses to count one twice", async () => {
  const cwd = folder(sample);
  for (const [out, ...flags] of [["a"], ["b", "--seed", "1"], ["c", "--seed", "2", "--max-steps", "9"]]) {
    await cli(["experiment", "--tasks", "sample", "--out", out, ...flags], { cwd });
  }
  const merged = JSON.parse((await cli(["report", "a", "b", "--json", "--out", "both"], { cwd })).stdout);
  assert.deepEqual([merged.runs, merged.finished, merged.planned], [6, 18, 18]);
  assert.match((await cli(["report", "a", "a"], { cwd })).stderr, /must not count twice/);
  assert.match((await cli(["report", "a", "c"], { cwd })).stderr, /differs from a in its arms/);
  const gate = await cli(["report", "a", "--gate"], { cwd });
  assert.deepEqual([gate.code, /\nGate undecided: .*\n$/.test(gate.stdout)], [4, true]);
});

Deno.test("a limit that was reached on estimates, for want of usage, still holds after a resume", async () => {
  const handler = mock();
  await using server = standIn(async (request) => {
    const response = await handler(request);
    return new Response((await response.text()).replace(/,"usage":.*\}\n/, "}\n"), response);
  });
  const cwd = folder(sample);
  await cli(["experiment", ...small, "--backend", "deepseek", "--base-url", server.url, "--max-cost", "0.01"], {
    cwd,
    env,
  });
  const sent = server.requests.length;
  assert.match((await cli(["experiment", "--resume", "o"], { cwd, env })).stderr, /with a higher --max-cost/);
  assert.equal(server.requests.length, sent);
});
