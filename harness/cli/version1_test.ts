/** testing/version1/ holds experiments that commit c68c2e3 ran against the stand-ins. Three did not finish. */
import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { readFolder, textOf } from "../sandbox/files.ts";
import { asAnthropic } from "../testing/anthropic.ts";
import { cli, ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { asOpenAi } from "../testing/openai.ts";
import { standIn } from "../testing/stand_in.ts";
import { taskOf } from "../testing/tasks.ts";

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
