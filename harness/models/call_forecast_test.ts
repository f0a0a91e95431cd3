import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { NO_REPLY } from "../runners/metering.ts";
import { never } from "../testing/experiments.ts";
import { Provider } from "./provider.ts";

const PRICES = { input: 1, cached: 1, output: 10, as_of: "test" };
const TEN_CENTS = { prompt: 10_000, cached: 0, output: 9000 };
const TINY = { prompt: 10, cached: 0, output: 10 };

/** A provider whose model answers after a turn of the event loop, with the usage that `usageFor` gives. */
function setUp(limits, usageFor, { backend = "custom", prices = PRICES } = {}) {
  const seen = { sent: 0, open: 0, peak: 0 };
  const adapter = async (request) => {
    const usage = usageFor(seen.sent++, request);
    seen.peak = Math.max(seen.peak, ++seen.open);
    await sleep(0);
    seen.open--;
    return { ...NO_REPLY, usage };
  };
  const models = { m: { backend, model: "m", base_url: "", simulated: false, prices } };
  const settings = { max_cost: null, max_tokens: null, max_attempts: 1, ...limits };
  const provider = new Provider({ models, settings }, { keys: {}, signal: never, adapter });
  const model = provider.model({ model: "m" });
  const ask = (more) =>
    model({ purpose: "agent", messages: [{ role: "user", content: "Hi" }], tools: [], signal: never, ...more });
  const burst = (count, more) => Promise.allSettled(Array.from({ length: count }, () => ask(more)));
  return { seen, provider, ask, burst };
}

Deno.test("however many small requests come at once, a limit is passed by less than one call", async () => {
  const kinds = {
    priced: (calls) => setUp({ max_cost: calls / 10 }, () => TEN_CENTS),
    tokens: (calls) => setUp({ max_tokens: calls * 19_000 }, () => TEN_CENTS),
    billed: (calls) =>
      setUp({ max_cost: calls / 10 }, () => ({ ...TINY, billed: 0.1 }), { backend: "openrouter", prices: null }),
  };
  const cases = [
    fc.constantFrom(...Object.keys(kinds)),
    fc.integer({ min: 1, max: 20 }),
    fc.integer({ min: 21, max: 200 }),
  ];
  const property = fc.asyncProperty(...cases, async (kind, calls, requests) => {
    const { seen, provider, burst } = kinds[kind](calls);
    const refusals = (await burst(requests)).filter(({ status }) => status === "rejected");
    assert.deepEqual([seen.sent, refusals.length], [calls, requests - calls]);
    assert.match(provider.stopped, /^--max-\w+ [\d.]+ was reached$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

Deno.test("a few cheap replies do not let a burst of costly calls through", async () => {
  const { provider, ask, burst } = setUp({ max_cost: 1 }, (index) => index < 3 ? TINY : TEN_CENTS);
  for (let count = 0; count < 3; count++) await ask();
  await burst(200);
  assert.ok(provider.spending.dollars < 1.1, `${provider.spending.dollars}`);
});

Deno.test("a long prompt is reserved at the long-prompt rate", async () => {
  const prices = { ...PRICES, output: 0, long: { above: 200_000, input: 10, cached: 10, output: 0 } };
  const { seen, burst } = setUp({ max_cost: 5 }, () => ({ prompt: 250_000, cached: 0, output: 0 }), { prices });
  await burst(20, { messages: [{ role: "user", content: "x".repeat(1_000_000) }] });
  assert.equal(seen.sent, 2);
});

Deno.test("far below the limit, requests all go at once", async () => {
  const cheap = setUp({ max_cost: 10 }, () => TINY, { prices: { ...PRICES, input: 0.3, output: 1.2 } });
  await cheap.burst(32);
  assert.equal(cheap.seen.peak, 32);
  // Where one large call would use up the limit, the first replies open it up.
  const dear = setUp({ max_cost: 1 }, () => TINY);
  await dear.burst(32);
  await dear.burst(32);
  assert.deepEqual([dear.seen.sent, dear.seen.peak], [64, 32]);
});

Deno.test("a request that is stopped or abandoned while it waits is never sent, and holds up no other", async () => {
  const { seen, provider, ask } = setUp({ max_cost: 1 }, () => TEN_CENTS);
  const leaving = new AbortController();
  const calls = [ask(), ask({ signal: leaving.signal }), ask({ abandoned: leaving.signal }), ask()];
  leaving.abort();
  const ends = (await Promise.allSettled(calls)).map(({ status }) => status);
  assert.deepEqual(ends, ["fulfilled", "rejected", "rejected", "fulfilled"]);
  assert.deepEqual([seen.sent, provider.spending.dollars], [2, 0.2]);
});
