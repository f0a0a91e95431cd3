import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { ToolSpec, Usage } from "../agent/seams.ts";
import { SYSTEM_PROMPT } from "../agent/system_prompt.ts";
import { hash } from "../math/hash.ts";
import { backendOf, type ModelSetup } from "../models/endpoint.ts";
import type { Provider } from "../models/provider.ts";
import { rejectTruncatedPrompts } from "../models/truncation.ts";
import { commonLength } from "../text/shorten.ts";
import { CACHE_ARMS, type CacheRequest } from "./cache_transcript.ts";
import { ShortReplies } from "./short_replies.ts";

export interface CacheCall {
  readonly arm: string;
  readonly run: number;
  readonly call: number;
  readonly purpose: string;
  readonly usage: Usage;
  /** The share of this request's pieces that it has in common with the start of any earlier one. */
  readonly predicted_hit_rate: number;
  readonly pieces: number;
  readonly first_token_ms: number;
  readonly served_by: string;
}

export interface CachePlan {
  readonly arms: readonly string[];
  readonly runs: number;
  /** What each step of the transcript reads. */
  readonly notes: readonly string[];
  readonly salt: string;
  readonly concurrency: number;
  readonly tools: readonly ToolSpec[];
  readonly setup: ModelSetup;
}

/** Sends the transcript under each arm. Only whole runs of an arm are returned; a fault halts `provider`. */
export async function runCache(
  plan: CachePlan,
  provider: Provider,
  onDone: (calls: CacheCall[]) => void,
): Promise<CacheCall[]> {
  const delay = (backendOf(provider.models[plan.setup.model]!).cacheDelay ?? 0) * 1000;
  const replay = async (
    { arm, run }: { arm: string; run: number },
    limit: { maxOutput?: number },
  ): Promise<CacheCall[]> => {
    const model = rejectTruncatedPrompts(provider.model(plan.setup));
    // A request that was rejected for its limit may have warmed the cache.
    const nonce = hash(plan.salt, arm, run, limit.maxOutput ?? 0);
    const script = { system: SYSTEM_PROMPT, tools: plan.tools, nonce, notes: plan.notes };
    const prompts = plan.notes.map((_, index) => CACHE_ARMS[arm]!({ ...script, done: index + 1 }))
      .flat();
    const calls: CacheCall[] = [];
    const sent: string[][] = [];
    for (const prompt of prompts) {
      if (sent.length > 0 && delay) await sleep(delay, undefined, { signal: provider.signal });
      const { usage, firstTokenMs, servedBy } = await model({ ...prompt, ...limit, signal: provider.signal });
      const text = piecesOf(prompt);
      const shared = Math.max(0, ...sent.map((earlier) => commonLength(earlier, text)));
      const measured = {
        usage,
        predicted_hit_rate: shared / text.length,
        first_token_ms: firstTokenMs,
        served_by: servedBy,
      };
      calls.push({ arm, run, call: calls.length + 1, purpose: prompt.purpose, pieces: text.length, ...measured });
      sent.push(text);
    }
    onDone(calls);
    return calls;
  };
  const replays = Array.from({ length: plan.runs }, (_, index) => plan.arms.map((arm) => ({ arm, run: index + 1 })))
    .flat();
  const short = new ShortReplies();
  const results = await pLimit(plan.concurrency).map(
    replays,
    (item) => short.run((limit) => replay(item, limit)).catch((error) => provider.halt(error)),
  );
  return results.flatMap((calls) => calls ?? []);
}

/**
 * The request in the order that most chat templates give it (the system prompt, the tools, the other messages), cut into
 * words, digits and runs of punctuation. A share of these is near a share of tokens. A share of characters is not, because
 * JSON has more tokens to the character than prose. A cache that stores only whole units, as DeepSeek's does, hits less.
 */
function piecesOf({ messages: [system, ...rest], tools }: CacheRequest): string[] {
  const specs = tools.map(({ name, description, parameters }) => JSON.stringify({ name, description, parameters }));
  const text = [system!.content, ...specs, ...rest.map(({ role, content }) => `<${role}\n${content}>`)].join("\n");
  return text.match(/ ?[a-z]+| ?\d|\n| ?[^\sa-z\d]{1,2}/gi)!;
}
