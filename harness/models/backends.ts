import type { Prices } from "./prices.ts";
import type { ReasoningField } from "./wire.ts";

/** What an arm can set on its model. */
export interface ModelOptions {
  readonly thinking?: boolean | undefined;
  readonly reasoning_effort?: string | undefined;
  readonly temperature?: number | undefined;
  readonly max_output?: number | undefined;
  /** More fields for each request's body. */
  readonly extra_body?: Readonly<Record<string, unknown>> | undefined;
}

export interface Backend {
  /** Default: `openai`. */
  readonly protocol?: "openai" | "anthropic";
  readonly baseUrl?: string;
  readonly model?: string;
  /** `<env>_API_KEY`, `<env>_BASE_URL` and `<env>_MODEL` configure it. */
  readonly env?: string;
  /** A paid service: it needs a key, and takes many requests at once. */
  readonly hosted?: boolean;
  /** How this provider's keys start, and no other's. */
  readonly keyPrefix?: string;
  /** Answered in this process by the mock. */
  readonly simulated?: boolean;
  readonly prices?: Readonly<Record<string, Prices>>;
  /** It says what each call cost, so it needs no prices. */
  readonly bills?: boolean;
  /** Seconds after a reply until its prefix is cached. */
  readonly cacheDelay?: number;
  readonly reasoning?: ReasoningField;
  readonly maxOutputField?: string;
  /** What its API does not have. */
  readonly lacks?: readonly ("embeddings" | "stop")[];
  /** The request fields that turn thinking on or off. */
  readonly thinking: (on: boolean) => Record<string, unknown>;
  /** The request fields for a reasoning effort, where that is not `reasoning_effort`. */
  readonly effort?: (effort: string) => Record<string, unknown>;
  /** Request fields that a model needs, unless the arm sets them. */
  readonly defaults?: (model: string) => Record<string, unknown>;
  /** What to change on the server when it lacks something. */
  readonly fixes?: { readonly tools?: string; readonly cache?: string; readonly context?: string };
}

/** DeepSeek halves its prices off peak. One fixed tariff keeps the time of day out of every comparison. */
const FLASH: Prices = { input: 0.3, cached: 0.006, output: 1.2, as_of: "2026-12-08, peak tariff" };
const PRO: Prices = { input: 1.32, cached: 0.044, output: 3.96, as_of: "2026-12-08, peak tariff" };
const SECOND_HAND = "2026-12-11, second-hand";

const deepSeekProtocol = {
  reasoning: { name: "reasoning_content", always: true },
  thinking: (on: boolean) => ({ thinking: { type: on ? "enabled" : "disabled" } }),
} as const;
const byEffort = (on: boolean): Record<string, unknown> => ({ reasoning_effort: on ? "medium" : "none" });
const byTemplate = (on: boolean): Record<string, unknown> => ({ chat_template_kwargs: { enable_thinking: on } });

export const BACKENDS: Readonly<Record<string, Backend>> = {
  mock: {
    ...deepSeekProtocol,
    baseUrl: "http://mock.invalid",
    model: "mock",
    simulated: true,
    prices: { "mock": FLASH, "deepseek-flash": FLASH, "deepseek-v4-pro": PRO },
  },
  deepseek: {
    ...deepSeekProtocol,
    baseUrl: "https://api.deepseek.com",
    model: "deepseek-flash",
    env: "DEEPSEEK",
    hosted: true,
    cacheDelay: 2,
    lacks: ["embeddings"],
    prices: { "deepseek-flash": FLASH, "deepseek-v4-flash": FLASH, "deepseek-v4-pro": PRO },
  },
  openai: {
    baseUrl: "https://api.openai.com/v1",
    model: "gpt-6-luna",
    env: "OPENAI",
    hosted: true,
    keyPrefix: "sk-proj-",
    // Its reasoning models reject the field.
    lacks: ["stop"],
    maxOutputField: "max_completion_tokens",
    thinking: byEffort,
    // From GPT-5.6 on, Chat Completions takes tools only with reasoning off.
    defaults: (model) => /^gpt-(5\.[6-9]|6)/.test(model) ? byEffort(false) : {},
    prices: {
      "gpt-6-luna": { input: 0.1, cached: 0.01, written: 0.125, output: 0.5, as_of: SECOND_HAND },
      "gpt-6.1-terra": { input: 1, cached: 0.05, written: 1.25, output: 5, as_of: SECOND_HAND },
    },
  },
  anthropic: {
    protocol: "anthropic",
    baseUrl: "https://api.anthropic.com",
    model: "claude-haiku-5-5",
    env: "ANTHROPIC",
    hosted: true,
    keyPrefix: "sk-ant-",
    lacks: ["embeddings"],
    thinking: (on) => ({ thinking: { type: on ? "adaptive" : "disabled" } }),
    effort: (effort) => ({ output_config: { effort } }),
    prices: {
      "claude-haiku-5-5": { input: 0.1, cached: 0.01, written: 0.125, output: 0.5, as_of: SECOND_HAND },
      "claude-sonnet-5-5": { input: 2, cached: 0.1, written: 2.5, output: 10, as_of: SECOND_HAND },
      "claude-opus-5-5": { input: 4, cached: 0.2, written: 5, output: 20, as_of: SECOND_HAND },
    },
    fixes: { cache: "Some models cache no prefix under 4,096 tokens, which is more than this check sends" },
  },
  openrouter: {
    baseUrl: "https://openrouter.ai/api/v1",
    env: "OPENROUTER",
    hosted: true,
    keyPrefix: "sk-or-",
    bills: true,
    reasoning: { name: "reasoning" },
    thinking: (enabled) => ({ reasoning: { enabled } }),
    fixes: { cache: "Each of a model's hosts has its own cache, if any: pin one with `provider` under extra_body" },
  },
  ollama: {
    baseUrl: "http://127.0.0.1:11434/v1",
    env: "OLLAMA",
    reasoning: { name: "reasoning" },
    thinking: byEffort,
    fixes: {
      tools: "Use a model whose template supports tools",
      cache: "Upgrade Ollama to 0.33.3 or later",
      context: "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH",
    },
  },
  llamacpp: {
    baseUrl: "http://127.0.0.1:8080/v1",
    model: "default",
    env: "LLAMACPP",
    reasoning: { name: "reasoning_content" },
    thinking: byTemplate,
    fixes: {
      tools: "Start llama-server with --jinja, and with --chat-template-file if the model's template has no tools",
      cache: "Upgrade llama-server, and start it without --no-cache-prompt",
      context: "Start llama-server with a larger --ctx-size",
    },
  },
  vllm: {
    baseUrl: "http://127.0.0.1:8000/v1",
    env: "VLLM",
    reasoning: { name: "reasoning" },
    thinking: byTemplate,
    fixes: {
      tools: "Start vLLM with --enable-auto-tool-choice and --tool-call-parser",
      cache: "Start vLLM with --enable-prompt-tokens-details",
      context: "Start vLLM with a larger --max-model-len",
    },
  },
  sglang: {
    baseUrl: "http://127.0.0.1:30000/v1",
    env: "SGLANG",
    reasoning: { name: "reasoning_content" },
    thinking: byTemplate,
    fixes: {
      tools: "Start SGLang with --tool-call-parser",
      cache: "Start SGLang with --enable-cache-report. Even then it can leave out a hit of 0",
      context: "Start SGLang with a larger --context-length, and without --allow-auto-truncate",
    },
  },
  custom: { env: "CUSTOM", reasoning: { name: "reasoning_content" }, thinking: byEffort },
};
