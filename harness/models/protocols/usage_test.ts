import assert from "node:assert/strict";
import { ask } from "../../testing/requests.ts";
import { delta, events } from "../../testing/stand_in.ts";

const counts = { prompt_tokens: 1000, completion_tokens: 10 };
const reasoning = { completion_tokens_details: { reasoning_tokens: 2000 } };
const plain = { prompt: 1000, cached: null, output: 10 };
const hit = { ...plain, cached: 900 };
const thought = { ...plain, output: 2010 };
const written = { ...hit, written: 80 };
const anthropicNames = { cache_read_input_tokens: 900, cache_creation_input_tokens: 80 };

/** Who sends it, the usage object, and what it means. The shapes are those that pi-ai and LiteLLM read. */
const SHAPES = [
  ["OpenAI, vLLM, SGLang, Ollama, Qwen, Z.ai", { ...counts, prompt_tokens_details: { cached_tokens: 900 } }, hit],
  ["OpenAI, OpenRouter", { ...counts, prompt_tokens_details: { cached_tokens: 900, cache_write_tokens: 80 } }, written],
  ["DeepSeek", { ...counts, prompt_cache_hit_tokens: 900, prompt_cache_miss_tokens: 100 }, hit],
  ["a gateway before DeepSeek", {
    ...counts,
    prompt_cache_hit_tokens: 900,
    prompt_tokens_details: { cached_tokens: 0 },
  }, hit],
  ["Kimi, Together", { ...counts, cached_tokens: 900 }, hit],
  ["Mistral", { ...counts, num_cached_tokens: 900 }, hit],
  ["Mistral", { ...counts, prompt_token_details: { cached_tokens: 900 } }, hit],
  ["Mistral's SDK", { promptTokens: 1000, completionTokens: 10, promptTokensDetails: { cachedTokens: 900 } }, hit],
  ["xAI", { ...counts, cached_prompt_text_tokens: 900 }, hit],
  ["Qwen", { ...counts, prompt_tokens_details: { cached_tokens: 900, cache_creation_input_tokens: 80 } }, written],
  ["LiteLLM, Copilot", { ...counts, ...anthropicNames, total_tokens: 1010 }, written],
  ["LiteLLM", {
    ...counts,
    prompt_tokens_details: {
      cached_tokens: 900,
      cache_creation_tokens: 80,
      cache_creation_token_details: { ephemeral_1h_input_tokens: 50 },
    },
  }, { ...written, written_1h: 50 }],
  ["Databricks", { ...counts, prompt_tokens: 20, ...anthropicNames }, written],
  ["Bedrock gateways", { ...counts, prompt_tokens: 900, cache_read_input_tokens: 100, total_tokens: 1010 }, {
    ...plain,
    cached: 100,
  }],
  ["Responses", { input_tokens: 1000, output_tokens: 10, input_tokens_details: { cached_tokens: 900 } }, hit],
  ["OpenAI", { ...counts, completion_tokens: 2010, total_tokens: 3010, ...reasoning }, thought],
  ["xAI", { ...counts, total_tokens: 3010, ...reasoning }, thought],
  ["xAI, with a long answer", { ...counts, completion_tokens: 5000, total_tokens: 8000, ...reasoning }, {
    ...plain,
    output: 7000,
  }],
  ["xAI, with no total", { ...counts, ...reasoning }, thought],
  ["Gemini", { ...counts, total_tokens: 3010 }, thought],
  ["Gemini, cut off while thinking", { prompt_tokens: 1000, total_tokens: 3010 }, thought],
  ["Perplexity", { ...counts, total_tokens: 1010, reasoning_tokens: 2000, cost: { total_cost: 0.5 } }, {
    ...thought,
    billed: 0.5,
  }],
  ["SGLang", { ...counts, total_tokens: 1010, reasoning_tokens: 7 }, plain],
  ["OpenRouter, with its own estimate of reasoning", {
    ...counts,
    total_tokens: 1010,
    completion_tokens_details: { reasoning_tokens: 12 },
  }, plain],
  ["OpenRouter", { ...counts, cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.5 } }, {
    ...plain,
    billed: 0.5,
  }],
  ["OpenRouter, own key", { ...counts, cost: 0.025, is_byok: true, cost_details: { upstream_inference_cost: 0.5 } }, {
    ...plain,
    billed: 0.525,
  }],
  ["OpenRouter, own key, in parts", {
    ...counts,
    cost: 0,
    is_byok: true,
    cost_details: {
      upstream_inference_cost: null,
      upstream_inference_prompt_cost: 0.4,
      upstream_inference_completions_cost: 0.1,
    },
  }, { ...plain, billed: 0.5 }],
  ["OpenRouter, own key, only the fee", { ...counts, cost: 0, is_byok: true }, plain],
  ["a server that counts nothing", { prompt_tokens: 0, completion_tokens: 0 }, {
    prompt: null,
    cached: null,
    output: null,
  }],
  ["a server with more hits than input", { ...counts, prompt_tokens_details: { cached_tokens: 1200 } }, plain],
];

/** Usage that is somewhere else in the stream. */
const PLACES = [
  ["Moonshot", [{ choices: [{ delta: {}, usage: { ...counts, cached_tokens: 900 } }] }], hit],
  ["Groq", [{ choices: [], x_groq: { usage: counts } }], plain],
  ["llama-server", [{ choices: [], timings: { cache_n: 900, prompt_n: 100, predicted_n: 10 } }], hit],
  ["running totals", [{ usage: { ...counts, completion_tokens: 1 } }, { usage: counts }], plain],
  ["input first, output last", [{ usage: { prompt_tokens: 1000 } }, { usage: { completion_tokens: 10 } }], plain],
  ["zeros after the counts", [{ usage: counts }, { usage: { prompt_tokens: 0, completion_tokens: 0 } }], plain],
];

Deno.test("every known shape of usage is read", async () => {
  const asChunks = SHAPES.map(([who, usage, expected]) => [who, [{ choices: [], usage }], expected]);
  for (const [who, chunks, expected] of [...asChunks, ...PLACES]) {
    const { reply } = await ask(() => events(delta({ content: "Hi" }, "stop"), ...chunks));
    assert.deepEqual(reply.usage, expected, who);
  }
});
