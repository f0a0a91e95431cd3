import assert from "node:assert/strict";
import { REPLY_WRITERS } from "../models/mock/replies.ts";
import { cli } from "../testing/cli.ts";
import { doneTask } from "../testing/external_agents.ts";
import { folder } from "../testing/folders.ts";
import { standIn } from "../testing/stand_in.ts";
import { inFolder } from "../testing/tasks.ts";

/** Every call costs $0.10. */
function provider() {
  return standIn(async (request) => {
    const { stream = false, input } = await request.json();
    if (input) return Response.json({ data: [{ index: 0, embedding: [1] }], usage: { prompt_tokens: 100_000 } });
    const usage = { prompt: 10_000, cached: 0, output: 9000 };
    const message = { role: "assistant", content: "Done." };
    return REPLY_WRITERS.chat({ model: "m", id: "1", message, isCutOff: false, usage }, { stream });
  });
}

function flags({ url }, maxCost) {
  const prices = "input=1,cached=1,output=10";
  return ["--backend", "custom", "--base-url", url, "--prices", prices, "--max-cost", maxCost];
}

/** Sends 40 requests at once, some of them for embeddings, and ends well whatever comes back. */
const BURST = `
const { OPENAI_BASE_URL: url, OPENAI_API_KEY: key } = Deno.env.toObject();
const send = (path, fields) =>
  fetch(url + path, { method: "POST", headers: { authorization: "Bearer " + key }, body: JSON.stringify({ model: "m", ...fields }) })
    .then((response) => response.text());
const chat = () => send("/chat/completions", { messages: [{ role: "user", content: "Hi" }] });
const embed = () => send("/embeddings", { input: "Hi" });
await embed();
await Promise.all(Array.from({ length: 40 }, (_, index) => index % 4 ? chat() : embed()));
`;

Deno.test("record holds a burst of requests to the limit, and says so although the program ends well", async () => {
  await using server = provider();
  const program = [Deno.execPath(), "eval", BURST];
  const { code, stdout, stderr } = await cli(["record", ...flags(server, "0.5"), "--json", "--", ...program], {
    cwd: folder(),
  });
  const { cost_usd, limit_reached, exit_code } = JSON.parse(stdout || assert.fail(stderr));
  assert.deepEqual([server.requests.length, cost_usd], [5, 0.5]);
  assert.deepEqual([code, exit_code, limit_reached], [1, 0, "--max-cost 0.5 was reached"]);
  assert.match(stderr, /--max-cost 0.5 was reached/);
});

Deno.test("a command says that it reached the limit, also when its last call did", async () => {
  await using server = provider();
  const run = (args, maxCost) =>
    cli([...args, "--model", "m", ...flags(server, maxCost)], { cwd: folder(inFolder("sample", doneTask())) });
  const [experiment, cache, agent] = await Promise.all([
    run(["experiment", "--tasks", "sample", "--strategies", "full", "--runs", "1", "--json"], "0.05"),
    run(["cache", "--steps", "2", "--runs", "1", "--arms", "stable", "--json"], "0.15"),
    run(["agent", "Hi"], "0.05"),
  ]);
  for (const { code, stderr } of [experiment, cache, agent]) {
    assert.match(stderr, /--max-cost 0.\d+ was reached/);
    assert.equal(code, 1);
  }
  assert.partialDeepStrictEqual(JSON.parse(experiment.stdout), {
    finished: 1,
    limit_reached: "--max-cost 0.05 was reached",
  });
  assert.partialDeepStrictEqual(JSON.parse(cache.stdout), {
    spent: { cost_usd: 0.2 },
    limit_reached: "--max-cost 0.15 was reached",
  });
  assert.doesNotMatch(experiment.stderr + cache.stderr, /stopped early|To go on/);
});
