import type { Prices, Rates } from "./prices.ts";
import type { Api, Fields, ReasoningField } from "./protocols/protocol.ts";

/** What an arm can set on its model. */
export interface ModelOptions {
  /** The protocol to speak. Default: the backend's. */
  readonly api?: Api | undefined;
  /** How long Claude's cache keeps a prefix. */
  readonly cache_ttl?: "5m" | "1h" | undefined;
  readonly thinking?: boolean | undefined;
  readonly reasoning_effort?: string | undefined;
  readonly temperature?: number | undefined;
  readonly max_output?: number | undefined;
  /** More fields for each request's body. */
  readonly extra_body?: Readonly<Record<string, unknown>> | undefined;
}

export interface Backend {
  /** The protocol for a model, where the arm sets none. Default: `chat`. */
  readonly api?: (model: string, options: ModelOptions) => Api;
  /** The protocol that other agents speak to it by themselves, where that is not `api`. None for another maker's model. */
  readonly agentApi?: (model: string) => Api | undefined;
  /** The protocols besides `chat` that its own address is known to have. */
  readonly apis?: readonly Api[];
  /** What follows the default base URL, for a protocol that is served elsewhere. */
  readonly paths?: Readonly<Partial<Record<Api, string>>>;
  readonly baseUrl?: string;
  readonly model?: string;
  /** `<env>_API_KEY`, `<env>_BASE_URL` and `<env>_MODEL` configure it. */
  readonly env?: string;
  /** A paid service: it needs a key, and takes many requests at once. */
  readonly hosted?: boolean;
  /** How this provider's keys start, and no other's. */
  readonly keyPrefix?: string;
  /** It answers to any model name, so only its replies say which model ran. */
  readonly ignoresModel?: boolean;
  /** Answered in this process by the mock. */
  readonly simulated?: boolean;
  /** Its name in the price library. */
  readonly priceList?: string;
  /** Our own prices, which come before the library's. */
  readonly prices?: Readonly<Record<string, Prices>>;
  /** It takes `prompt_cache_key`, which sends requests with one prefix to one cache. */
  readonly takesCacheKey?: boolean;
  /** Its Chat Completions passes `cache_control` on to Claude. */
  readonly takesCacheControl?: boolean;
  /** It says what each call cost, so it needs no prices. */
  readonly bills?: boolean;
  /** Seconds after a reply until its prefix is cached. */
  readonly cacheDelay?: number;
  readonly reasoning?: ReasoningField;
  readonly maxOutputField?: string;
  /** What its API does not have. */
  readonly lacks?: readonly ("embeddings" | "stop")[];
  /** The Chat Completions fields that turn thinking on or off. */
  readonly thinking: (on: boolean) => Fields;
  /** Chat Completions fields that a model needs, unless the arm sets them. */
  readonly defaults?: (model: string) => Fields;
  /** What to change on the server when it lacks something. */
  readonly fixes?: { readonly tools?: string; readonly cache?: string; readonly context?: string };
}

/** DeepSeek halves its prices off peak. One fixed tariff keeps the time of day out of every comparison. */
const FLASH: Prices = { input: 0.3, cached: 0.006, output: 1.2, as_of: "2026-12-08, peak tariff" };
const PRO: Prices = { input: 1.32, cached: 0.044, output: 3.96, as_of: "2026-12-08, peak tariff" };

/** For the models that the price library lacks. Past 272,000 tokens, input costs twice as much, and output 1.5 times. */
function openAiPrices({ input, cached, output }: Omit<Rates, "written">): Prices {
  const written = input * 1.25;
  const long = { above: 272_000, input: input * 2, cached: cached * 2, written: written * 2, output: output * 1.5 };
  return { input, cached, written, output, long, as_of: "2026-12-11, second-hand" };
}

/** From GPT-5.4 on, Chat Completions takes tools only with reasoning off, and from 5.6 on it must be turned off. */
const NO_TOOLS_WITH_REASONING = /^gpt-(5\.([4-9]|\d\d)|[6-9])/;
const REASONS_BY_DEFAULT = /^gpt-(5\.([6-9]|\d\d)|[6-9])/;
const CAN_STOP_REASONING = /^gpt-(5\.6(-luna|-sol|-terra)?|6-luna|6-sol|6\.1-terra)(-[\d-]+)?$/;
const RESPONSES_ONLY = /-(pro|codex|cyber)\b/;

function openAiApi(model: string, { thinking, reasoning_effort: effort }: ModelOptions): Api {
  const asksForReasoning = effort ? effort !== "none" : thinking;
  const mustReason = REASONS_BY_DEFAULT.test(model) && !CAN_STOP_REASONING.test(model);
  const reasons = mustReason || (asksForReasoning && NO_TOOLS_WITH_REASONING.test(model));
  return reasons || RESPONSES_ONLY.test(model) ? "responses" : "chat";
}

const deepSeekProtocol = {
  reasoning: { name: "reasoning_content", always: true },
  thinking: (on: boolean) => ({ thinking: { type: on ? "enabled" : "disabled" } }),
} as const;
const byEffort = (on: boolean): Fields => ({ reasoning_effort: on ? "medium" : "none" });
const byTemplate = (on: boolean): Fields => ({ chat_template_kwargs: { enable_thinking: on } });

export const DEFAULT_BACKEND = "mock";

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
    apis: ["anthropic"],
    paths: { anthropic: "/anthropic" },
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
    api: openAiApi,
    // An agent leaves reasoning on, and Chat Completions then takes no tools.
    agentApi: (model) => /^(gpt-\d|o\d|codex-)/.test(model) ? "responses" : undefined,
    apis: ["responses"],
    defaults: (model) => REASONS_BY_DEFAULT.test(model) ? byEffort(false) : {},
    takesCacheKey: true,
    priceList: "openai",
    prices: {
      "gpt-6.1-terra": openAiPrices({ input: 1, cached: 0.05, output: 5 }),
      "gpt-6.2-sol": openAiPrices({ input: 2, cached: 0.1, output: 10 }),
      "gpt-6.2-astra": openAiPrices({ input: 8, cached: 0.4, output: 40 }),
      "gpt-6.3-astra": openAiPrices({ input: 8, cached: 0.4, output: 40 }),
    },
  },
  anthropic: {
    api: () => "anthropic",
    apis: ["anthropic"],
    paths: { chat: "/v1" },
    baseUrl: "https://api.anthropic.com",
    model: "claude-haiku-5-5",
    env: "ANTHROPIC",
    hosted: true,
    keyPrefix: "sk-ant-",
    lacks: ["embeddings"],
    thinking: byEffort,
    priceList: "anthropic",
    prices: {
      "claude-opus-5-6": { input: 4, cached: 0.2, written: 5, output: 20, as_of: "2026-12-31, as Claude Code counts" },
    },
    fixes: { cache: "Some models cache no prefix under 4,096 tokens, which is more than this check sends" },
  },
  openrouter: {
    baseUrl: "https://openrouter.ai/api/v1",
    env: "OPENROUTER",
    hosted: true,
    keyPrefix: "sk-or-",
    bills: true,
    takesCacheControl: true,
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
    ignoresModel: true,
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
