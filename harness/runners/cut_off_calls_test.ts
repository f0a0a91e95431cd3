import assert from "node:assert/strict";
import { Gateway } from "./gateway/gateway.ts";
import { experiment, never } from "../testing/experiments.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";
import { REPLY_WRITERS } from "../models/mock/replies.ts";
import { Provider } from "../models/provider.ts";

const prices = { input: 1, cached: 1, output: 10, as_of: "test" };
const usage = { prompt: 10_000, cached: 0, output: 9000 };
const message = { role: "assistant", content: "Hello" };
const tenCents = () => REPLY_WRITERS.chat({ model: "m", id: "1", message, isCutOff: false, usage }, { stream: false });
const HI = [{ role: "user", content: "Hi" }];

function providerAt(base_url, { signal = never, ...more } = {}) {
  const models = { m: { backend: "custom", model: "m", base_url, simulated: false, prices } };
  const settings = { max_cost: 100, max_tokens: null, max_attempts: 1, stall_timeout: 60, ...more };
  return new Provider({ models, settings }, { keys: {}, signal });
}

/** A server that calls `onHeld` for each request after the first, and answers it only once it is released. */
function holding(onHeld) {
  const released = Promise.withResolvers();
  const server = standIn(async () => {
    if (server.requests.length === 1) return tenCents();
    onHeld(released.resolve);
    await released.promise;
    return tenCents();
  });
  return {
    ...server,
    [Symbol.asyncDispose]() {
      released.resolve();
      return server[Symbol.asyncDispose]();
    },
  };
}

/** Two unstreamed calls through the gateway. Ctrl-C comes while the server has the second. */
async function interruptedAtGateway({ graceMs, isAnswered }) {
  const interrupt = new AbortController();
  const { signal } = interrupt;
  await using server = holding((release) => {
    interrupt.abort();
    if (isAnswered) release();
  });
  const provider = providerAt(server.url, { signal });
  const stored = [];
  const call = provider.model({ model: "m" }, { forwarding: {}, onFailedTry: ({ usage }) => stored.push(usage) });
  const onCall = ({ reply }) => stored.push(reply.usage);
  const gateway = new Gateway({ route: () => ({ id: "m", call }), onCall, onFault() {}, signal, graceMs });
  const body = JSON.stringify({ model: "m", messages: HI });
  for (let count = 0; count < 3; count++) {
    await (await gateway.handle(new Request("http://127.0.0.1/v1/chat/completions", { method: "POST", body }))).text();
    await gateway.settled();
  }
  return { stored, dollars: provider.spending.dollars, requests: server.requests.length };
}

Deno.test("at Ctrl-C an unstreamed call may finish, so that its real counts are stored", async () => {
  const result = await interruptedAtGateway({ isAnswered: true });
  assert.deepEqual(result, { stored: [usage, usage], dollars: 0.2, requests: 2 });
});

Deno.test("an unstreamed call that does not finish is estimated from the earlier replies, and said to be", async () => {
  const result = await interruptedAtGateway({ isAnswered: false, graceMs: 1 });
  assert.deepEqual(result, { stored: [usage, { ...usage, estimated: true }], dollars: 0.2, requests: 2 });
});

Deno.test("a streamed call that Ctrl-C cuts off before its first byte is in the experiment's stored total", async () => {
  const interrupt = new AbortController();
  await using server = holding(() => interrupt.abort());
  const config = { backend: "custom", model: "m", base_url: server.url, prices, concurrency: 1, probes: false };
  const { summary: { spent } } = await experiment([taskOf(ruleTask())], config, interrupt.signal);
  assert.deepEqual([server.requests.length, spent.usage.estimated, spent.usage.output], [2, true, 9000]);
  assert.ok(spent.usage.prompt >= 20_000, `${spent.usage.prompt}`);
});

Deno.test("a request for embeddings that times out at the server is counted", async () => {
  await using server = holding(() => {});
  const provider = providerAt(server.url, { stall_timeout: 0.5 });
  const failed = [];
  const model = provider.model({ model: "m" }, { onFailedTry: ({ usage }) => failed.push(usage) });
  await (await fetch(server.url, { method: "POST", body: "{}" })).text();
  await assert.rejects(
    model({ purpose: "side", embedding: "e", messages: HI, tools: [], signal: never }),
    /sent nothing/,
  );
  assert.deepEqual(failed, [{ prompt: 5, cached: 0, embedded: 5, output: 0, estimated: true }]);
});

Deno.test("a call that times out while it still waits for its connection costs nothing", async () => {
  // It never accepts, so the TLS handshake never ends.
  using silent = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const provider = providerAt(`https://127.0.0.1:${silent.addr.port}`, { stall_timeout: 0.2 });
  const call = provider.model({ model: "m" })({ purpose: "agent", messages: HI, tools: [], signal: never });
  await assert.rejects(call, /sent nothing/);
  assert.deepEqual([provider.spending.dollars, provider.spending.tokens], [null, 0]);
});

Deno.test("calls that a wrong key stops cost nothing, also those that had no answer yet", async () => {
  const ended = Promise.withResolvers();
  await using server = standIn(async () => {
    if (server.requests.length < 3) await ended.promise;
    return refusal(401, "Wrong key");
  });
  const provider = providerAt(server.url);
  const ask = () =>
    provider.model({ model: "m" })({ purpose: "agent", messages: HI, tools: [], signal: provider.signal });
  await Promise.allSettled([ask(), ask(), ask()]);
  ended.resolve();
  assert.deepEqual([server.requests.length, provider.spending.tokens], [3, 0]);
});
