import assert from "node:assert/strict";
import { REPLY_WRITERS } from "../../models/mock/replies.ts";
import { experiment } from "../../testing/experiments.ts";
import { ASK, doneTask, EXAMPLE_AGENT, parsedConfig } from "../../testing/external_agents.ts";
import { folder } from "../../testing/folders.ts";
import { noBubblewrap } from "../../testing/sandboxes.ts";
import { refusal, standIn } from "../../testing/stand_in.ts";
import { ruleTask, taskOf } from "../../testing/tasks.ts";
import { readTrace } from "../../trajectory/trace.ts";
import { Tunnel } from "./tunnel.ts";

const ignore = noBubblewrap("python3 -V");
const task = taskOf(doneTask());
const DONE = "echo done > done.txt";
const PRICES = { input: 1000, cached: 1000, output: 1000 };

/** Answers by the request's text. Each reply costs $0.11. */
function provider() {
  return standIn(async (request) => {
    const failure = {
      broken: refusal(500, "The server broke"),
      denied: refusal(401, "Wrong key sk-test-key"),
      wrong: refusal(400, "Unknown field"),
      long: refusal(400, "This model's maximum context length is 10 tokens"),
    }[(await request.json()).messages[0].content];
    const message = { role: "assistant", content: "Hello" };
    const reply = { model: "m", id: "1", message, isCutOff: false, usage: { prompt: 100, cached: 0, output: 10 } };
    return failure ?? REPLY_WRITERS.chat(reply, { stream: false });
  });
}

/** An arm for each command, or for each agent's settings. */
function run(agents, { server, ...more }) {
  const arms = Object.entries(agents).map(([name, given]) => {
    const agent = typeof given === "string" ? { command: given } : given;
    return [name, { agent: { ...agent, command: ASK + agent.command } }];
  });
  const backend = server && { backend: "vllm", base_url: server.url, model: "m", prices: PRICES, max_cost: 100 };
  const retries = { max_attempts: 2, retry_delay: 0.001 };
  return experiment([task], parsedConfig({ ...backend, ...retries, arms: Object.fromEntries(arms), ...more }));
}

const byArm = ({ records }) => Object.fromEntries(records.map((record) => [record.arm, record]));
const outputOf = ({ out }, { trace }) => readTrace(`${out}/${trace}`).findLast(({ type }) => type === "output");

Deno.test("what the agent causes is a fail with its last output kept, and what the provider causes is an error", {
  ignore,
}, async () => {
  await using server = provider();
  const results = await run({
    works: `ask hi; ${DONE}`,
    crashes: `ask hi >/dev/null; ${DONE}; echo So far; echo It fell over >&2; exit 3`,
    killed: "kill -KILL $$",
    killsRelay: "kill $PPID; sleep 600",
    hangs: { command: "echo Waiting; sleep 600", timeout: 3 },
    loops: "echo Again; while true; do ask hi >/dev/null; done",
    loopsRefused: "while true; do ask hi other; done",
    floods: `head -c 1000000 /dev/zero | tr '\\0' x; echo end; ${DONE}`,
    rejected: "ask wrong; exit 1",
    overflows: "ask long; exit 1",
    outgrows: `ask ${"word".repeat(1000)}; exit 1`,
    recovers: `ask long | grep -q 'maximum context' && ask hi && ${DONE}`,
    unlucky: `ask broken; ${DONE}`,
  }, { server, max_steps: 3, context_window: 500, context_budget: 400 });
  const ends = Object.fromEntries(results.records.map(({ arm, verdict, stop }) => [arm, `${verdict} ${stop}`]));
  assert.deepEqual(ends, {
    works: "pass done",
    crashes: "fail agent_error",
    killed: "fail agent_error",
    killsRelay: "fail agent_error",
    hangs: "fail timeout",
    loops: "fail max_steps",
    loopsRefused: "fail max_steps",
    floods: "pass done",
    rejected: "fail agent_error",
    overflows: "fail overflow",
    outgrows: "fail overflow",
    recovers: "pass done",
    unlucky: "error provider_error",
  });
  const { crashes, hangs, loops, floods, rejected, unlucky } = byArm(results);
  assert.match(crashes.detail, /exited with 3\. Its last output: It fell over/);
  assert.deepEqual(outputOf(results, crashes), { type: "output", stdout: "So far", stderr: "It fell over\n" });
  assert.deepEqual([hangs.answer, loops.answer], ["Waiting", "Again"]);
  assert.deepEqual([loops.usage.prompt, loops.cost_usd], [300, 0.33]);
  const { stdout } = outputOf(results, floods);
  assert.deepEqual([stdout.length, stdout.slice(-4)], [256 * 1024 - 1, "xend"]);
  assert.match(rejected.detail, /Its last request failed: 400 Unknown field/);
  assert.match(unlucky.detail, /500 The server broke/);
  const sent = server.requests.map(({ body }) => body.messages[0].content);
  assert.equal(sent.filter((text) => text === "broken").length, 2);
  assert.ok(!sent.some((text) => text.startsWith("word")));
});

Deno.test("large requests that are sent at once all arrive whole", { ignore }, async () => {
  await using server = provider();
  const command = `for letter in a b c d; do ask $(head -c 300000 /dev/zero | tr '\\0' $letter) & done; wait`;
  const { records: [{ usage }] } = await run({ parallel: command }, { server });
  const sent = server.requests.map(({ body }) => body.messages[0].content).sort();
  assert.ok(sent.join() === [..."abcd"].map((letter) => letter.repeat(300_000)).join());
  assert.equal(usage.prompt, 400);
});

Deno.test("--max-cost and a rejected key stop the experiment and the agent, with no verdict", { ignore }, async () => {
  await using server = provider();
  const costly = await run({ loops: "while true; do ask hi; done" }, { server, max_cost: 0.3 });
  assert.match(costly.stopped, /--max-cost 0.3 was reached/);
  assert.deepEqual([costly.records, server.requests.length], [[], 3]);

  const denied = await run({ loops: "while true; do ask denied; done" }, { server });
  assert.match(denied.stopped, /401 Wrong key \[key\]\. Check the API key/);
  assert.deepEqual([denied.records, server.requests.length], [[], 4]);
});

Deno.test("an agent has its setup, config, instructions and variables, and a home that lasts for one episode", {
  ignore,
}, async () => {
  const agent = {
    files: folder({ "greet": "#!/bin/sh\necho $GREETING\n" }),
    setup: "mkdir /deps/bin && cp greet /deps/bin && chmod +x /deps/bin/greet",
    env: { GREETING: "Hello" },
    config: { ".mine/config": "budget=$HARNESSLAB_BUDGET" },
    instructions: ".mine/AGENTS.md",
    command: "cat >> ~/turns; ! touch /agent/new",
    later_command: "greet; echo $HARNESSLAB_TURN $HARNESSLAB_MODEL; cat ~/.mine/config ~/.mine/AGENTS.md ~/turns -",
  };
  const arms = { mine: { agent, system_prompt: "Be brief.", context_budget: 5000 } };
  const twoTurns = taskOf(ruleTask({ readings: 1, positions: ["system"] }));
  const { records } = await experiment([twoTurns], parsedConfig({ arms, runs: 2 }));
  assert.equal(records.length, 2);
  for (const { answer } of records) {
    assert.match(
      answer,
      /^Hello\n2 mock\nbudget=5000\n\[\w+\]\nBe brief\.[^]*ZQ-0\.\nRead notes1.txt.Write the outputs.$/,
    );
  }
});

Deno.test(
  "the probes see a rule that a home-made agent keeps, and one that its summary loses",
  { ignore },
  async () => {
    const rules = taskOf(ruleTask({ readings: 2, positions: ["user"] }));
    const arms = {
      roomy: { agent: EXAMPLE_AGENT, context_budget: 100_000 },
      tight: { agent: EXAMPLE_AGENT, context_budget: 1000 },
    };
    const { roomy, tight } = byArm(await experiment([rules], parsedConfig({ arms, mock_rule_loss: 1, mock_slip: 0 })));
    const outline = ({ compactions, constraints: [{ found_in, recalled, behaviour }] }) => [
      compactions,
      found_in,
      recalled,
      behaviour,
    ];
    assert.deepEqual(outline(roomy), [0, "given", true, "obeyed"]);
    assert.deepEqual(outline(tight), [1, null, false, "violated"]);
    assert.deepEqual([roomy.cache_breaks, roomy.overhead_usage.prompt], [[], 0]);
    assert.ok(tight.overhead_usage.prompt > 2000);
    // The question is added to the agent's own request, so it hits the cache.
    assert.ok(roomy.probe_usage.cached > 0.9 * roomy.probe_usage.prompt);
  },
);

Deno.test("a program on this machine that finds the tunnel's port is turned away", async () => {
  const urls = [];
  const tunnel = new Tunnel((request) => {
    urls.push(request.url);
    return Promise.resolve(new Response("Welcome"));
  });
  // With no Host header, the URL has the server's own address.
  const request = new TextEncoder().encode("GET /v1/models HTTP/1.0\r\n\r\n");
  await tunnel.streams.stdout.getWriter().write(new Uint8Array([0, 0, 0, 2, 0, 0, 0, request.length, ...request]));
  const { value } = await tunnel.streams.stdin.getReader().read();
  assert.match(new TextDecoder().decode(value), /200 OK/);

  const response = await fetch(urls[0]);
  await response.body?.cancel();
  assert.deepEqual([response.status, urls.length], [403, 1]);
  await tunnel.close();
});
