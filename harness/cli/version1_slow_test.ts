/** testing/version1/ holds experiments that commit c68c2e3 ran against the stand-ins. Three did not finish. */
import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { readFolder, statOf, textOf } from "../sandbox/files.ts";
import { asAnthropic } from "../testing/anthropic.ts";
import { cli, ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { asOpenAi } from "../testing/openai.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";
import { inFolder, taskOf } from "../testing/tasks.ts";
import { readTrace } from "../trajectory/trace.ts";

const textsIn = (path) =>
  Object.fromEntries([...readFolder(`${ROOT}harness/testing/${path}`)].map(([name, file]) => [name, textOf(file)]));
const stored = textsIn("version1");
const rounded = (_, value) => typeof value === "number" ? Number(value.toPrecision(12)) : value;
const mock = () => mockHandler([taskOf(textsIn("version1/sample")).playbook], { seed: 0, ruleLoss: 0 });

Deno.test("a finished experiment of version 1 reports the same figures, replays and forks", async () => {
  const options = { cwd: folder(stored), env: { DEEPSEEK_API_KEY: "sk-test" } };
  const report = JSON.parse((await cli(["report", "deepseek", "--json"], options)).stdout, rounded);
  assert.partialDeepStrictEqual(report, JSON.parse(stored["deepseek/summary.json"], rounded));
  assert.equal((await cli(["replay", "deepseek"], options)).code, 0);
  await using server = standIn(mock());
  const from = ["--episode", "sample.compact_clear.1", "--step", "3"];
  const fork = await cli(["fork", "deepseek", ...from, "--base-url", server.url], options);
  assert.match(fork.stdout, /\ncompact_clear +1\/1 /, fork.stderr);
});

for (const [backend, wrap] of [["openai", asOpenAi], ["anthropic", asAnthropic]]) {
  Deno.test(`a stopped ${backend} experiment of version 1 resumes, and pays for no call twice`, async () => {
    await using server = standIn(wrap(mock(), { thinks: true }));
    const options = { cwd: folder(stored), env: { [`${backend.toUpperCase()}_API_KEY`]: "sk-test" } };
    const flags = ["--resume", backend, "--base-url", server.url, "--max-tokens", "900000", "--json"];
    const { stdout, stderr } = await cli(["experiment", ...flags], options);
    assert.equal(JSON.parse(stdout || assert.fail(stderr)).arms[0].passed, 1);
    const record = JSON.parse(Deno.readTextFileSync(`${options.cwd}/${backend}/episodes.jsonl`));
    assert.deepEqual([record.timing.resumed, record.abandoned_usage], [true, undefined]);
    assert.ok(server.requests.every(({ url }) => !url.endsWith("/responses")));
    assert.equal((await cli(["replay", backend], options)).code, 0);
  });
}

Deno.test("an episode of version 1 that ended in error goes on from its last finished call", async () => {
  await using server = standIn(mock());
  const options = { cwd: folder(stored), env: { DEEPSEEK_API_KEY: "sk-test" } };
  const { stdout, stderr } = await cli(
    ["experiment", "--resume", "error", "--base-url", server.url, "--json"],
    options,
  );
  const { arms: [arm], spent } = JSON.parse(stdout || assert.fail(stderr));
  assert.deepEqual([arm.passed, arm.mean_steps - server.requests.length, spent.usage], [1, 3, arm.usage]);
  assert.equal((await cli(["replay", "error"], options)).code, 0);
});

Deno.test("an experiment of version 1 is graded again by running its tool calls, and compares with a new one", async () => {
  const options = { cwd: folder(stored) };
  const { changes, summary } = JSON.parse(
    (await cli(["regrade", "deepseek", "--out", "new", "--json"], options)).stdout,
    rounded,
  );
  assert.deepEqual(changes, []);
  assert.partialDeepStrictEqual(summary, JSON.parse(stored["deepseek/summary.json"], rounded));
  assert.match(
    (await cli(["compare", "deepseek", "new"], options)).stdout,
    /1 task × 1 pair of arms[^]*No setting differs/,
  );
  Deno.writeTextFileSync(`${options.cwd}/sample/workspace/notes2.txt`, "Other notes.");
  const { code, stderr } = await cli(["regrade", "deepseek", "--out", "other"], options);
  assert.match(stderr, /run again, and that differs[^]*has other turns or starting files/);
  assert.deepEqual([code, statOf(`${options.cwd}/other`)], [2, undefined]);
});

Deno.test("a conversation of version 1 is listed, resumes with its history and cost, and branches", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 0 } };
  await using server = standIn(() => events(delta({ content: "Again." }, "stop"), { usage }));
  const files = inFolder(".harnesslab/conversations/1", textsIn("version1/conversation"));
  const options = { cwd: folder(files) };
  const old = readTrace(`${options.cwd}/.harnesslab/conversations/1/events.jsonl`);
  const said = old.flatMap(({ message }) => message?.content ?? []).slice(1);
  const model = ["--backend", "llamacpp", "--base-url", server.url, "--prices", "input=1000,cached=1000,output=0"];
  const agent = (...flags) => cli(["agent", "--resume", "1", ...model, ...flags], options);

  assert.ok((await cli(["agent", "--list"], options)).stdout.includes(said[0]));
  const { stderr } = await agent("Next");
  const earlierTokens = old.find(({ type }) => type === "call").reply.usage.prompt;
  assert.ok(stderr.includes(`$${((earlierTokens + 1000) / 1000).toFixed(2)}`), stderr);
  await agent("--branch", "1", "Other");
  const sent = server.requests.map(({ body }) => body.messages.slice(1).map(({ content }) => content));
  assert.deepEqual(sent, [[...said, "Next"], [...said, "Other"]]);
});
