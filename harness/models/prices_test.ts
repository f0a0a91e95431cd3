import assert from "node:assert/strict";
import * as fc from "fast-check";
import manifest from "../../deno.json" with { type: "json" };
import { BACKENDS } from "./backends.ts";
import { endpointOf } from "./endpoint.ts";
import { withListPrices } from "./list_prices.ts";
import { addUsage, costOf, NO_USAGE, withoutCache, withTier } from "./prices.ts";

const pricesOf = async (choice) => (await withListPrices(endpointOf(choice, () => undefined))).prices;
const costOfCall = (usage, prices) => costOf(withTier(usage, prices), prices);

Deno.test("a call past the long-prompt size pays the higher rates for all its tokens", async () => {
  const haiku = await pricesOf({ backend: "anthropic", model: "claude-haiku-5-5" });
  assert.equal(costOfCall({ prompt: 100_000, cached: 90_000, output: 1000 }, haiku), 0.0024);
  assert.equal(costOfCall({ prompt: 110_000, cached: 100_000, output: 1000 }, haiku), 0.0125);
  const sol = await pricesOf({ backend: "openai", model: "gpt-6.2-sol" });
  assert.equal(costOfCall({ prompt: 272_000, cached: 0, output: 1000 }, sol), 0.554);
  assert.equal(costOfCall({ prompt: 300_000, cached: 0, output: 1000 }, sol), 1.215);
});

Deno.test("a one-hour cache write costs twice the input, and nothing more with no cache", async () => {
  const usage = { prompt: 1000, cached: 0, written: 1000, written_1h: 600, output: 0 };
  const sonnet = await pricesOf({ backend: "anthropic", model: "claude-sonnet-5-5" });
  assert.equal(costOf(usage, sonnet), 0.0034);
  assert.equal(costOf(usage, { input: 2, cached: 0.1, written: 2.5, output: 10 }), 0.0034);
  assert.equal(costOf(usage, withoutCache(sonnet)), 0.002);
});

Deno.test("the cost of a sum is the sum of its calls' costs", async () => {
  const prices = await pricesOf({ backend: "anthropic" });
  const tokens = fc.nat(60_000);
  const call = fc.tuple(tokens, tokens, tokens, tokens, tokens).map(([fresh, cached, short, hour, output]) =>
    withTier({ prompt: fresh + cached + short + hour, cached, written: short + hour, written_1h: hour, output }, prices)
  );
  const property = fc.property(fc.array(call), (calls) => {
    const each = calls.reduce((sum, usage) => sum + costOf(usage, prices), 0);
    assert.ok(Math.abs(costOf(calls.reduce(addUsage, NO_USAGE), prices) - each) < 1e-8);
  });
  fc.assert(property, { seed: 1 });
});

Deno.test("the user's prices come first, then ours, then the library's, and an unknown model has none", async () => {
  const own = { input: 1, cached: 1, output: 1, as_of: "mine" };
  assert.equal(await pricesOf({ backend: "openai", prices: own }), own);
  assert.match((await pricesOf({ backend: "deepseek" })).as_of, /peak tariff/);
  assert.equal((await pricesOf({ backend: "openai", model: "gpt-4o-2024-08-06" })).input, 2.5);
  const groq = { backend: "custom", model: "llama-3.3-70b-versatile" };
  assert.equal((await pricesOf({ ...groq, base_url: "https://api.groq.com/openai/v1" })).input, 0.59);
  assert.equal(await pricesOf({ ...groq, base_url: "http://127.0.0.1/v1" }), null);
  assert.equal(await pricesOf({ backend: "custom", model: "gpt-4o", base_url: "https://llm.example.com/v1" }), null);
  assert.equal(await pricesOf({ backend: "openai", model: "gpt-99" }), null);
  assert.equal(await pricesOf({ backend: "openrouter", model: "openai/gpt-4o" }), null);
});

Deno.test("we override only models that the library lacks, and name the version that we use", async () => {
  const { calcPrice } = await import("@pydantic/genai-prices");
  assert.deepEqual(
    Object.keys(BACKENDS.openai.prices).filter((model) => calcPrice({}, model, { providerId: "openai" })),
    [],
  );
  const version = manifest.imports["@pydantic/genai-prices"].split("@").at(-1);
  assert.ok((await pricesOf({ backend: "openai" })).as_of.endsWith(version));
});
