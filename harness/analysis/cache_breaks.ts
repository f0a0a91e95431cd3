/** Which requests did not extend the last one, why, and what that cost. */
import type { Message } from "../agent/messages.ts";
import type { ToolSpec, Usage } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { groupBy } from "../math/totals.ts";
import type { ModelId, PriceList } from "../models/endpoint.ts";
import { costOf, type Prices, ratesFor, roundedDollars, writeRate } from "../models/prices.ts";
import { toChatTool } from "../models/protocols/chat_format.ts";
import { changeIn, type TextChange } from "../text/shorten.ts";
import { causeOf, summaryCallsByStep } from "../trajectory/compactions.ts";
import { sentHash } from "../trajectory/hashes.ts";
import { isSameList, type Step, stepsOf } from "../trajectory/steps.ts";
import { type Call, messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import { chargesOf, totalOf } from "./cost.ts";

export interface BreakTokens {
  readonly step: number;
  readonly model: ModelId;
  /** The first message of the last request that changed: its index, and its role. Or 0 and "tools". */
  readonly message: number;
  readonly role: string;
  readonly cause: string;
  /** The place where it changed. A compaction has none, since its summary shows that. */
  readonly text?: TextChange;
  /** Tokens that were not new, and missed the cache. */
  readonly tokens: number;
  /** The size of the request, which decides its prices. Format version 1 lacks it. */
  readonly prompt?: number;
  /** The request stored its prefix for an hour. */
  readonly one_hour?: boolean;
  /** Whether `tokens` rests on the hits that the provider reported, or only on the common prefix. */
  readonly measured: boolean;
  /** Tokens by which this request was shorter than without the rewrite, or than with every tool. */
  readonly freed: number;
  /** The calls that the strategy made for the rewrite, and their model. */
  readonly overhead: Usage;
  readonly overhead_model: ModelId;
  /** The agent's requests from this one on that are spared the freed tokens. */
  readonly calls_after: number;
}

export interface CacheBreak extends BreakTokens {
  /** What missing the cache added to the bill. */
  readonly cost_usd: number | null;
  readonly overhead_cost_usd: number | null;
  /** What each later call saves in cache reads. */
  readonly saving_per_call_usd: number | null;
}

export function cacheBreaksOf(trajectory: Trajectory, steps: readonly Step[] = stepsOf(trajectory)): CacheBreak[] {
  const summaryCalls = summaryCallsByStep(trajectory);
  // Only a request that the provider answered has been through its cache.
  const threads = groupBy(steps.filter(({ call }) => call.reply), ({ call }) => call.thread);
  return [...threads.values()].flatMap((thread) =>
    thread.flatMap((step, index) => {
      const last = thread[index - 1];
      const miss = last && missAt(step, { last, trajectory });
      if (!miss) return [];
      const later = thread.slice(index);
      const nextTools = later.findIndex(({ call }) => !isSameList(call.tools, step.call.tools));
      const overheadCalls = summaryCalls.get(step.call) ?? [];
      const { byToolsAlone, ...tokens } = miss;
      return priceBreak({
        step: step.number,
        model: step.call.model,
        ...tokens,
        overhead: totalOf(chargesOf(trajectory, overheadCalls)).usage,
        overhead_model: (overheadCalls[0] ?? step.call).model,
        calls_after: byToolsAlone && nextTools >= 0 ? nextTools : later.length,
      }, trajectory.models);
    })
  ).sort((a, b) => a.step - b.step);
}

type Miss =
  & Pick<BreakTokens, "message" | "role" | "cause" | "text" | "tokens" | "prompt" | "one_hour" | "measured" | "freed">
  & { readonly byToolsAlone: boolean };

function missAt(step: Step, { last, trajectory }: { last: Step; trajectory: Trajectory }): Miss | undefined {
  const { call } = step;
  const hasOtherTools = !isSameList(last.call.tools, call.tools);
  if (!hasOtherTools && last.input.every((hash, index) => hash === step.input[index])) return undefined;
  const sent = messagesOf(trajectory, last.input);
  const input = messagesOf(trajectory, step.input);
  const changed = sent.findIndex((old, index) => !input[index] || sentHash(old) !== sentHash(input[index]));
  if (!hasOtherTools && changed < 0) return undefined;

  const { usage } = call.reply!;
  const toolTokens = ({ tools }: Call): number =>
    estimateTokens((tools ?? []).map((hash) => trajectory.items.get(hash)!));
  const toolsAsText = ({ tools }: Call): string =>
    JSON.stringify((tools ?? []).map((hash) => toChatTool(trajectory.items.get(hash) as ToolSpec).function));
  const estimated = call.estimatedTokens ?? toolTokens(call) + estimateTokens(input);
  const prompt = usage.prompt ?? estimated;
  const scale = prompt / estimated;
  const count = (messages: readonly Message[]): number => estimateTokens(messages) * scale;

  // The tools come before every message.
  const first = hasOtherTools ? 0 : changed;
  const afterPrefix = hasOtherTools ? prompt : count(input.slice(first));
  const missed = usage.cached === null ? afterPrefix : prompt - usage.cached;
  const appended = messagesOf(trajectory, step.appended);
  const resent = new Set(input.slice(first).map(sentHash));
  const fresh = appended.filter((message) => resent.has(sentHash(message)));
  const freedTools = call.hints.hiddenToolTokens ?? toolTokens(last.call) - toolTokens(call);
  return {
    message: first,
    role: hasOtherTools ? "tools" : sent[first]!.role,
    cause: changed >= 0 ? causeOf({ ...step, rewrittenFrom: step.rewrittenFrom ?? last.input }, trajectory) : "tools",
    ...!step.isCompacted && {
      text: hasOtherTools
        ? changeIn(toolsAsText(last.call), toolsAsText(call))
        : changeIn(asText(sent[first]), asText(input[first])),
    },
    tokens: Math.max(0, Math.round(missed - count(fresh))),
    prompt,
    ...usage.written_1h && { one_hour: true },
    measured: usage.cached !== null,
    freed: Math.round(changed >= 0 ? count(sent) + count(appended) - count(input) : freedTools * scale),
    byToolsAlone: changed < 0,
  };
}

function asText(message: Message | undefined): string {
  if (message?.role !== "assistant") return message?.content ?? "";
  return [message.reasoning, message.content, ...message.calls.map((call) => `${call.name} ${call.arguments}`)].join(
    " ",
  );
}

export function priceBreak(item: BreakTokens, models: PriceList): CacheBreak {
  const prices = models[item.model]?.prices ?? null;
  return {
    ...item,
    cost_usd: prices && missCost(item, prices),
    overhead_cost_usd: costOf(item.overhead, models[item.overhead_model]?.prices ?? null),
    saving_per_call_usd: prices && savingPerCall(item, prices),
  };
}

/** The missed tokens were written to the cache again, where they would have been read. */
export function missCost(
  { tokens, prompt = 0, one_hour: oneHour = false }: Pick<BreakTokens, "tokens" | "prompt" | "one_hour">,
  prices: Prices,
): number | null {
  const rates = ratesFor(prompt, prices);
  return roundedDollars(tokens * (writeRate(rates, { oneHour }) - rates.cached) / 1e6);
}

/** It is more where the rewrite brought the request below the long-prompt prices. */
function savingPerCall({ freed, prompt = 0 }: BreakTokens, prices: Prices): number {
  const readCost = (tokens: number): number => tokens * ratesFor(tokens, prices).cached / 1e6;
  return readCost(prompt + freed) - readCost(prompt);
}
