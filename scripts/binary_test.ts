/** Tests dist/harnesslab, which `deno task compile` or `compile:offline` must have built. */
import assert from "node:assert/strict";
import { mockHandler } from "../harness/models/mock/server.ts";
import { builtInIds } from "../harness/task/built_in.ts";
import { loadTasks } from "../harness/task/load.ts";
import { command, scriptedModel } from "../harness/testing/agent.ts";
import { asOpenAi } from "../harness/testing/openai.ts";
import { asAnthropic } from "../harness/testing/anthropic.ts";
import { finish, ROOT, start } from "../harness/testing/cli.ts";
import { folder, readLines } from "../harness/testing/folders.ts";
import { assertConnects, assertExplainsFailures, assertTrustsEachVariable } from "../harness/testing/network.ts";
import { noBubblewrap, sh } from "../harness/testing/sandboxes.ts";
import { standIn } from "../harness/testing/stand_in.ts";
import { assertMasksKeys, assertProtects, assertRunsTasks, assertScoped, ONCE } from "./install_checks.ts";

const PIPED = { stdin: "null", stdout: "piped", stderr: "piped" };

/** The binary, alone in an empty folder, with an empty environment. */
function alone(binary = `${ROOT}dist/harnesslab`, env = {}) {
  const cwd = folder();
  Deno.copyFileSync(binary, `${cwd}/harnesslab`);
  const options = { cwd, clearEnv: true, env, ...PIPED };
  return { cwd, run: (...args) => finish(new Deno.Command(`${cwd}/harnesslab`, { ...options, args }).spawn()) };
}

Deno.test("the binary runs the mock experiment on its built-in tasks", async () => {
  const { cwd, run } = alone();
  const { code, stdout, stderr } = await run("--out", "out");
  assert.equal(code, 0, stderr);
  const episodes = builtInIds().filter((id) => id.startsWith("coding/")).length * 3;
  assert.match(stdout, new RegExp(`simulated[^]*\\nfull +${episodes}/${episodes} `));
  assert.equal(readLines(`${cwd}/out/episodes.jsonl`).length, episodes * 3);
});

Deno.test("the binary runs verify", async () => {
  // The last test audits every task. The react suite stays, as some of it needs a sandbox that is missing here.
  const others = builtInIds().filter((id) => !/^react\/|\/invoice$/.test(id)).map((id) => id.split("/")[1]);
  const { code, stdout } = await alone().run("verify", "--skip", others.join());
  assert.equal(code, 0, stdout);
  assert.match(stdout, /right work +pass[^]*no work +fail[^]*invoice +ok/);
});

Deno.test("the binary masks a vendor's key in a log", async () => {
  const { cwd, run } = alone();
  await assertMasksKeys(run, cwd);
});

Deno.test("the binary installs protect, and is its hook", async () => {
  const { cwd, run } = alone(undefined, { PATH: Deno.env.get("PATH") });
  await assertProtects(run, cwd);
});

Deno.test("the binary runs the bundled MCP servers, and ReAct", async () => {
  const { cwd, run } = alone();
  await assertRunsTasks(run);
  assert.match((await run("--tasks", "assistant", "--tags", "smoke", ...ONCE)).stdout, /\nfull +(\d+)\/\1 /);
  Deno.writeTextFileSync(
    `${cwd}/react.yaml`,
    "{ tasks: react, runs: 1, arms: { full: {}, text: { strategy: full, protocol: react } } }",
  );
  const { stdout, stderr } = await run("--config", "react.yaml");
  assert.match(stdout, /\nfull +10\/10 [^]*\ntext +10\/10 /, stderr);
});

Deno.test("the binary runs the memory variant on Deno 2, and says that it lacks SQLite on Deno 1", async () => {
  const { cwd, run } = alone();
  const task = ["--tasks", "book-leave", "--runs", "1"];
  // Every experiment records the runtime that ran it, and this one needs no SQLite.
  const plain = await run(...task, "--strategies", "full", "--out", "plain");
  assert.equal(plain.code, 0, plain.stderr);
  const { deno } = JSON.parse(Deno.readTextFileSync(`${cwd}/plain/experiment.json`));

  const { code, stdout, stderr } = await run(...task, "--strategies", "memory");
  if (deno.startsWith("1.")) {
    assert.equal(code, 2, stdout);
    assert.match(stderr, /The memory variant needs SQLite, which the offline binary lacks/);
  } else {
    assert.equal(code, 0, stderr);
    assert.match(stdout, /\nmemory +1\/1 /);
  }
});

Deno.test("the binary is refused a host and a folder outside its scope, and the steps that it prints add up", async () => {
  await using server = standIn(
    mockHandler((await loadTasks(["tiny"])).map(({ playbook }) => playbook), { seed: 0, ruleLoss: 0 }),
    "127.0.0.2",
  );
  const step = /To allow it, build the binary again with: HARNESSLAB_ALLOW='(.*)' deno task compile/;
  const rebuilt = async (HARNESSLAB_ALLOW: string) => {
    const built = await finish(
      start(["compile:offline", "--output=dist/build/wider"], { cwd: ROOT, env: { HARNESSLAB_ALLOW } }),
    );
    assert.equal(built.code, 0, built.stderr);
    return alone(`${ROOT}dist/build/wider`).run;
  };
  const args = ["--backend", "custom", "--model", "mock", "--base-url", server.url, "--tasks", "tiny", "--runs", "1"];
  const refused = await alone().run(...args);
  assert.deepEqual([refused.code, server.requests.length], [2, 0]);
  let run = await rebuilt(step.exec(refused.stderr)[1]);
  await assertScoped(run, step, async (allowed) => run = await rebuilt(allowed));
  const allowed = await run(...args);
  assert.match(allowed.stdout, /\nfull +2\/2 /, allowed.stderr);
});

Deno.test("the binary uses a company's proxy and certificates, and explains a failed connection", async () => {
  const cwd = folder();
  const run = (args, env) =>
    finish(new Deno.Command(`${ROOT}dist/harnesslab`, { ...PIPED, args, cwd, clearEnv: true, env }).spawn());
  await assertConnects(run);
  await assertTrustsEachVariable(run, cwd);
  await assertExplainsFailures(run);
});

Deno.test("the binary runs a plugin, and resumes", async () => {
  const { run } = alone();
  await run("init", "--plugin");
  assert.equal(
    (await run("--plugins", "my-plugin", "--tasks", "invoice", "--max-cost", "0.02", "--out", "out")).code,
    1,
  );
  const { stdout, stderr } = await run("--resume", "out", "--max-cost", "9");
  assert.match(stdout, /\nshorten +3\/3 /, stderr);
});

Deno.test("the binary speaks Responses, and has the list prices", async () => {
  const playbooks = (await loadTasks(["tiny"])).map(({ playbook }) => playbook);
  await using server = standIn(asOpenAi(mockHandler(playbooks, { seed: 0, ruleLoss: 0 }), { thinks: true }));
  const { cwd, run } = alone();
  Deno.writeTextFileSync(`${cwd}/.env`, "OPENAI_API_KEY=sk-test-key");
  const backend = ["--backend", "openai", "--model", "gpt-6.1-sol", "--base-url", server.url];
  const { stdout, stderr } = await run(...backend, "--tasks", "tiny", "--runs", "1");
  assert.match(stdout, /\nfull +2\/2 [^]*genai-prices/, stderr);
});

Deno.test(
  "the binary's agent moves a large file in a repository, and takes that back",
  { ignore: noBubblewrap() },
  async () => {
    await using server = scriptedModel();
    const { cwd, run } = alone(undefined, { PATH: "/usr/bin:/bin" });
    sh("git init -q; head -c 2000000 /dev/urandom > a; cp a .git/original", cwd);
    const calls = JSON.stringify([[command("mv a b; git status --short")]]);
    const { stderr } = await run("agent", "--backend", "llamacpp", "--base-url", server.url, "--yes", calls);
    assert.match(server.requests.at(-1).text, /\?\? b/, stderr);
    assert.equal(sh("cmp b .git/original && ls", cwd), "b\nharnesslab\n");
    await run("agent", "--resume", "last", "/undo");
    assert.equal(sh("cmp a .git/original && ls", cwd), "a\nharnesslab\n");
  },
);

Deno.test("the binary speaks Anthropic's protocol", async () => {
  await using server = standIn(
    asAnthropic(mockHandler((await loadTasks(["tiny"])).map(({ playbook }) => playbook), { seed: 0, ruleLoss: 0 })),
  );
  const { cwd, run } = alone();
  Deno.writeTextFileSync(`${cwd}/.env`, "ANTHROPIC_API_KEY=sk-test-key");
  const { stdout, stderr } = await run(
    "--backend",
    "anthropic",
    "--base-url",
    server.url,
    "--tasks",
    "tiny",
    "--runs",
    "1",
  );
  assert.match(stdout, /\nfull +2\/2 /, stderr);
});

Deno.test("system sandbox: given a PATH, the binary runs the whole self-test, and the agent", {
  ignore: noBubblewrap("pytest --version"),
}, async () => {
  const { run } = alone(undefined, { PATH: "/usr/bin:/bin" });
  const { code, stdout, stderr } = await run("verify");
  assert.match(stdout, /right work, under pytest +pass/, stderr);
  assert.deepEqual([code, stdout.includes("could not run here")], [0, false], stdout);
  assert.match((await run("agent", "Hello")).stdout, /giving up/);
  assert.match((await run("agent", "--list")).stdout, /compact_clear +1 +Hello/);
});
