/** Token counts, in the shapes that providers give them. usage_test.ts has one case for each shape. */
import type { ExtraCall, Usage } from "../../agent/seams.ts";
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "./protocol.ts";

type Path = readonly string[];

/** For each count, its paths in a usage object. The first that is there stands. */
const PROMPT = paths("prompt_tokens", "promptTokens", "input_tokens");
const OUTPUT = paths("completion_tokens", "completionTokens", "output_tokens", "timings.predicted_n");
/** llama-server's count of the tokens that were not in its cache. */
const PROCESSED = paths("timings.prompt_n");
const TOTAL = paths("total_tokens", "totalTokens");
const REASONING = paths(
  "completion_tokens_details.reasoning_tokens",
  "output_tokens_details.reasoning_tokens",
  "output_tokens_details.thinking_tokens",
  "reasoning_tokens",
);
/** One count under several names. Gateways fill the names that they do not know with 0, so the largest stands. */
const CACHED = paths(
  "prompt_cache_hit_tokens",
  "prompt_tokens_details.cached_tokens",
  "input_tokens_details.cached_tokens",
  "prompt_token_details.cached_tokens",
  "promptTokensDetails.cachedTokens",
  "promptTokenDetails.cachedTokens",
  "cached_tokens",
  "cached_input_tokens",
  "num_cached_tokens",
  "numCachedTokens",
  "cached_prompt_text_tokens",
  "cache_read_input_tokens",
  "timings.cache_n",
);
const WRITTEN = paths(
  "prompt_tokens_details.cache_write_tokens",
  "prompt_tokens_details.cache_creation_tokens",
  "prompt_tokens_details.cache_creation_input_tokens",
  "input_tokens_details.cache_write_tokens",
  "cache_creation_input_tokens",
  "cache_write_input_tokens",
  "cache_write_tokens",
);
const WRITTEN_1H = paths(
  "cache_creation.ephemeral_1h_input_tokens",
  "prompt_tokens_details.cache_creation_token_details.ephemeral_1h_input_tokens",
);

export interface ReadUsage {
  readonly usage: Usage;
  readonly reasoningTokens: number | null;
  readonly extraCalls: readonly ExtraCall[];
}

export function readUsage(given: Fields): ReadUsage {
  // Anthropic's own counts cover only the iterations that wrote the message.
  const extraCalls = mappingsIn(given.iterations).filter(({ type }) => !/^(fallback_)?message$/.test(String(type)))
    .map((part) => ({
      purpose: `provider's ${String(part.type).replace(/_message$/, "")}`,
      ...typeof part.model === "string" && { model: part.model },
      usage: readCounts({ cache_read_input_tokens: 0, ...part }).usage,
    }));
  const { usage, reasoningTokens } = readCounts(given);
  return { usage, reasoningTokens, extraCalls };
}

function readCounts(given: Fields): Omit<ReadUsage, "extraCalls"> {
  const cached = largestCount(given, CACHED);
  const written = largestCount(given, WRITTEN) ?? 0;
  const written1h = Math.min(written, largestCount(given, WRITTEN_1H) ?? 0);
  const total = firstCount(given, TOTAL);
  const reasoningTokens = firstCount(given, REASONING);
  let output = firstCount(given, OUTPUT);
  let prompt = firstCount(given, PROMPT);

  const stored = (cached ?? 0) + written;
  const processed = firstCount(given, PROCESSED);
  if (prompt === null && processed !== null) prompt = processed + stored;
  else if (prompt !== null && leavesOutCache(given, { prompt, stored, output, total })) prompt += stored;
  // No request has an empty prompt: a server that says 0 did not count.
  if (!prompt) return { usage: { prompt: null, cached: null, output: output || null }, reasoningTokens };

  // xAI and Gemini count reasoning apart from the completion. Then the total shows it, or it is the larger part.
  const isApart = total === null || "reasoning_tokens" in given;
  if (total !== null && total - prompt > (output ?? -1)) output = total - prompt;
  else if (output !== null && isApart && (reasoningTokens ?? 0) > output) output += reasoningTokens!;

  const billed = billedIn(given);
  const isPossible = stored <= prompt;
  const usage = {
    prompt,
    cached: isPossible ? cached : null,
    ...isPossible && written > 0 && { written },
    ...isPossible && written1h > 0 && { written_1h: written1h },
    output,
    ...billed !== undefined && { billed },
  };
  return { usage, reasoningTokens };
}

function paths(...dotted: string[]): Path[] {
  return dotted.map((path) => path.split("."));
}

function firstCount(given: Fields, choices: readonly Path[]): number | null {
  for (const path of choices) {
    const count = countAt(given, path);
    if (count !== null) return count;
  }
  return null;
}

function largestCount(given: Fields, choices: readonly Path[]): number | null {
  let largest: number | null = null;
  for (const path of choices) {
    const count = countAt(given, path);
    if (count !== null) largest = Math.max(largest ?? 0, count);
  }
  return largest;
}

function countAt(given: Fields, path: Path): number | null {
  let value: unknown = given;
  for (const name of path) value = (value as Fields | undefined)?.[name];
  return Number.isSafeInteger(value) && (value as number) >= 0 ? value as number : null;
}

/** Anthropic's input count leaves out what the cache read and wrote, and some gateways pass it on like that. */
function leavesOutCache(
  given: Fields,
  { prompt, stored, output, total }: { prompt: number; stored: number; output: number | null; total: number | null },
): boolean {
  const hasAnthropicNames = "cache_read_input_tokens" in given || "cache_creation_input_tokens" in given;
  if (hasAnthropicNames && (stored > prompt || !("prompt_tokens" in given))) return true;
  return total === prompt + stored + (output ?? 0) && (hasAnthropicNames || stored > prompt);
}

/** With the user's own provider key, OpenRouter's `cost` is only its fee. The provider's part is beside it. */
function billedIn({ cost, is_byok: isOwnKey, cost_details: details }: Fields): number | undefined {
  const dollars = (value: unknown): number | undefined => typeof value === "number" && value >= 0 ? value : undefined;
  const fee = dollars(isMapping(cost) ? cost.total_cost : cost);
  if (isOwnKey === false) return fee;
  const parts = isMapping(details) ? details : {};
  const input = dollars(parts.upstream_inference_prompt_cost);
  const output = dollars(parts.upstream_inference_completions_cost);
  const sum = isOwnKey && input !== undefined && output !== undefined ? input + output : undefined;
  const upstream = dollars(parts.upstream_inference_cost) ?? sum;
  if (upstream === undefined) return isOwnKey ? undefined : fee;
  return Number(((fee ?? 0) + upstream).toFixed(12));
}
