import assert from "node:assert/strict";
import { stringify } from "yaml";
import { agentMockHandler } from "../models/mock/agent_server.ts";
import { readFolder, textOf } from "../sandbox/files.ts";
import { cli, finish, start } from "../testing/cli.ts";
import { ASK, doneTask, EXAMPLE_AGENT } from "../testing/external_agents.ts";
import { folder, readLines } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask } from "../testing/tasks.ts";

const ignore = noBubblewrap("python3 -V");
const KEY = "sk-real-0123456789abcdef";
const env = { DEEPSEEK_API_KEY: KEY };
const EXPERIMENT = ["experiment", "--config", "lab.yaml"];
const mock = () => agentMockHandler([], { seed: 0, ruleLoss: 0 });
const storedText = (path) => [...readFolder(path).values()].map(textOf).join("\n");

async function succeeds(args, options) {
  const result = await cli(args, options);
  assert.equal(result.code, 0, result.stderr);
  return result;
}

Deno.test("an agent sees no key and no answers, and reaches only the gateway, even with --network all", {
  ignore,
}, async () => {
  await using provider = standIn(mock());
  let visits = 0;
  await using other = standIn(() => new Response(String(++visits)));
  const cwd = folder({
    ...inFolder("sample", { ...doneTask(), "hidden/check.txt": "SECRET-check", "solution/done.txt": "SECRET-done" }),
    ".env": `DEEPSEEK_API_KEY=${KEY}\n`,
    "mine/.env": `KEY=${KEY}\n`,
    "mine/settings/live.env": `KEY=${KEY}\n`,
    "mine/readme.txt": "Its own file\n",
  });
  const command = `${ASK}
    ask hi | head -1
    env
    cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' ' '
    find /agent /harnesslab /tmp ~ . ${cwd} -type f -exec cat {} +
    for port in ${new URL(other.url).port} ${new URL(provider.url).port}; do
      (printf 'GET / HTTP/1.0\\r\\n\\r\\n' > /dev/tcp/127.0.0.1/$port) || echo "$port is closed"
    done`;
  const arms = { mine: { agent: { command, files: "./mine" } } };
  const config = { tasks: "sample", runs: 1, backend: "deepseek", base_url: provider.url, arms };
  Deno.writeTextFileSync(`${cwd}/lab.yaml`, stringify(config));
  await succeeds([...EXPERIMENT, "--network", "all", "--out", "o"], { cwd, env });

  const [{ trace }] = readLines(`${cwd}/o/episodes.jsonl`);
  const { stdout } = readLines(`${cwd}/o/${trace}`).find(({ type }) => type === "output");
  for (const seen of [/200 OK/, /^OPENAI_API_KEY=dummy$/m, /perl \/harnesslab\/relay/, /Its own file/, /^Notes$/m]) {
    assert.match(stdout, seen);
  }
  assert.equal(stdout.match(/^\d+ is closed$/gm).length, 2);
  assert.equal(visits, 0);
  assert.deepEqual(provider.requests.map(({ headers }) => headers.get("authorization")), [`Bearer ${KEY}`]);
  assert.doesNotMatch(stdout, /SECRET-|\[key\]/);
  assert.ok(!storedText(`${cwd}/o`).includes(KEY));
});

/** The brackets keep the search from finding itself. */
function isRunning(word) {
  return sh(`grep -qs '[${word[0]}]${word.slice(1)}' /proc/[0-9]*/cmdline`) !== undefined;
}

Deno.test(
  "Ctrl-C leaves no process, and a resume starts the episode again and keeps its cost",
  { ignore },
  async () => {
    const answer = mock();
    const exited = Promise.withResolvers();
    const marker = `left-${crypto.randomUUID()}`;
    let wasRunning;
    await using server = standIn(async (request) => {
      if (server.requests.length !== 2) return answer(request);
      wasRunning = isRunning(marker);
      child.kill("SIGINT");
      await exited.promise;
      return refusal(500, "Too late");
    });
    const script = `${ASK}setsid bash -c 'exec -a ${marker} sleep 600' & ask one; ask two; echo done > done.txt`;
    const arms = { mine: { agent: { command: "bash /agent/run.sh", files: "./mine" } } };
    const cwd = folder({
      ...inFolder("sample", doneTask()),
      "mine/run.sh": script,
      "lab.yaml": stringify({ tasks: "sample", runs: 1, backend: "deepseek", base_url: server.url, arms }),
    });
    const child = start([...EXPERIMENT, "--out", "o"], { cwd, env });
    const { code, stderr } = await finish(child).finally(exited.resolve);
    assert.equal(code, 130, stderr);
    assert.deepEqual([wasRunning, isRunning(marker)], [true, false]);
    assert.deepEqual([...Deno.readDirSync(cwd)].map(({ name }) => name).sort(), ["lab.yaml", "mine", "o", "sample"]);

    Deno.writeTextFileSync(`${cwd}/mine/run.sh`, `${script}\n# Changed`);
    const changed = await cli(["experiment", "--resume", "o"], { cwd, env });
    assert.match(changed.stderr, /files in .*mine have changed/);
    assert.deepEqual([changed.code, server.requests.length], [2, 2]);

    Deno.writeTextFileSync(`${cwd}/mine/run.sh`, script);
    const { spent } = JSON.parse((await succeeds(["experiment", "--resume", "o", "--json"], { cwd, env })).stdout);
    assert.deepEqual(server.requests.map(({ body }) => body.messages[0].content), ["one", "two", "one", "two"]);
    const [{ verdict, usage, abandoned_usage, cost_usd }] = readLines(`${cwd}/o/episodes.jsonl`);
    assert.equal(verdict, "pass");
    assert.equal(abandoned_usage.prompt, usage.prompt / 2);
    assert.ok(spent.cost_usd > 1.3 * cost_usd, JSON.stringify([spent, cost_usd]));
    assert.ok(!isRunning(marker));
  },
);

Deno.test("with no sandbox an agent is refused, and does not run", async () => {
  const cwd = folder(inFolder("sample", doneTask()));
  const arms = { mine: { agent: { command: `echo > ${cwd}/ran` } } };
  Deno.writeTextFileSync(`${cwd}/lab.yaml`, stringify({ tasks: "sample", arms }));
  const { code, stderr } = await cli(EXPERIMENT, { cwd, env: { PATH: folder() } });
  assert.match(stderr, /arm "mine".*bwrap is not installed/);
  assert.equal(code, 2);
  assert.deepEqual([...Deno.readDirSync(cwd)].map(({ name }) => name).sort(), ["lab.yaml", "sample"]);
});

Deno.test("an agent's results work with the other commands", { ignore }, async ({ step }) => {
  const arms = { compact: {}, mine: { agent: { ...EXAMPLE_AGENT, files: "./mine" } } };
  const cwd = folder({
    ...inFolder("sample", ruleTask({ readings: 1 })),
    "mine/run.py": Deno.readTextFileSync(`${EXAMPLE_AGENT.files}/run.py`),
    "lab.yaml": stringify({ tasks: "sample", runs: 2, mock_slip: 0, arms }),
  });
  const LEFT_OUT = /arrives\s+in\s+a\s+tool\s+result,\s+so\s+no\s+arm's\s+rate\s+counts\s+those\s+\(1\s+rule\)/;
  const recordsIn = (name) => readLines(`${cwd}/${name}/episodes.jsonl`).sort((a, b) => a.arm.localeCompare(b.arm));
  const positions = ({ constraints }) => constraints.map(({ given }) => given).join();

  await step("a dry run counts its episodes", async () => {
    const dry = JSON.parse((await succeeds([...EXPERIMENT, "--dry-run", "--json"], { cwd })).stdout);
    assert.equal(dry.episodes, 4);
    assert.ok(dry.cost_usd > 0);
  });

  await step("shards merge, and a rule in a tool result is left out of every arm", async () => {
    await succeeds([...EXPERIMENT, "--shard", "1/2", "--out", "o"], { cwd });
    await succeeds([...EXPERIMENT, "--shard", "2/2", "--out", "rest"], { cwd });
    const { stdout } = await succeeds(["report", "o", "rest"], { cwd });
    assert.match(stdout, /^mine +2\/2 /m);
    assert.match(stdout, LEFT_OUT);
    assert.deepEqual(recordsIn("o").map(positions), ["system,user", "system,user"]);
    assert.deepEqual(recordsIn("o").map(({ verdict }) => verdict), ["pass", "pass"]);
  });

  await step("the ATIF export has its steps and tokens", async () => {
    await succeeds(["report", "o", "rest", "--atif", "atif"], { cwd });
    const [, file] = [...readFolder(`${cwd}/atif`)].find(([path]) => path.includes("mine"));
    const { steps, final_metrics } = JSON.parse(textOf(file));
    const [, mine] = recordsIn("o");
    assert.equal(steps.filter(({ source }) => source === "agent").length, mine.steps);
    assert.equal(final_metrics.total_prompt_tokens, mine.usage.prompt);
  });

  await step("a comparison leaves that rule out of a run of our loop alone", async () => {
    await succeeds(["experiment", "--tasks", "sample", "--runs", "1", "--strategies", "compact", "--out", "loop"], {
      cwd,
    });
    assert.deepEqual(recordsIn("loop").map(positions), ["system,user,tool"]);
    const { stdout } = await succeeds(["compare", "loop", "o,rest", "--baseline", "compact"], { cwd });
    assert.match(stdout, LEFT_OUT);
    // The first column of the table of rules counts those outside the system prompt.
    assert.match(stdout, /^compact@old +1 +\d/m);
    assert.doesNotMatch(stdout, /answered by/);
  });

  await step("replay and fork refuse it", async () => {
    const replay = await cli(["replay", "o", "--episode", "sample.mine.1"], { cwd });
    assert.match(replay.stderr, /Only our own loop can be replayed/);
    const fork = await cli(["fork", "o", "--episode", "sample.mine.1", "--step", "1"], { cwd });
    assert.match(fork.stderr, /is an external agent, whose state is not stored/);
    assert.deepEqual([replay.code, fork.code], [2, 2]);
  });

  await step("regrade applies a changed check, and keeps the probes and the cost", async () => {
    const path = `${cwd}/sample/task.yaml`;
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace("contains: done", "contains: finished"));
    await succeeds(["regrade", "o", "--out", "again"], { cwd });
    const kept = ({ constraints, cost_usd, steps }) => ({ constraints, cost_usd, steps });
    assert.deepEqual(recordsIn("again").map(({ verdict }) => verdict), ["fail", "fail"]);
    assert.deepEqual(recordsIn("again").map(kept), recordsIn("o").map(kept));
  });
});
