/** Where old tokens missed the cache. The provider's counts give the size of a break, and the requests its cause. */
import { callAsText, type Message } from "../agent/messages.ts";
import type { ToolSpec, Usage } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { groupBy } from "../math/totals.ts";
import type { ModelId, PriceList } from "../models/endpoint.ts";
import { costOf, type Prices, ratesFor, roundedDollars, writeRate } from "../models/prices.ts";
import { toChatTool } from "../models/protocols/chat_format.ts";
import { changeIn, type TextChange } from "../text/shorten.ts";
import { summaryCallsByStep } from "../trajectory/compactions.ts";
import { sentHash } from "../trajectory/hashes.ts";
import { followsCompaction, type Step, stepsOf } from "../trajectory/steps.ts";
import { type Call, hashesIn, isSameList, messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import { Caches, MISS_TOLERANCE, missedTokens } from "./cache_lifetime.ts";
import { chargesOf, totalOf } from "./cost.ts";
import { missCause } from "./miss_causes.ts";

export interface BreakTokens {
  readonly step: number;
  readonly model: ModelId;
  /** The first message of the last request that changed: its index, and its role. Or 0, and "tools" or "none". */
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
  /** The request paid for no write, so what it missed had the plain price. */
  readonly no_write?: boolean;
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
  const answered = steps.filter(({ call }) => call.reply);
  const caches = new Caches(answered);
  return [...groupBy(answered, ({ call }) => call.thread).values()].flatMap((thread) =>
    thread.flatMap((step, index) => {
      const { call, last } = step;
      const miss = last && !call.isCopy &&
        (missAfterChange(step, trajectory) ?? reportedMiss(step, caches, trajectory));
      if (!miss) return [];
      const { byToolsAlone, ...tokens } = miss;
      const nextTools = byToolsAlone
        ? thread.findIndex((later, place) => place > index && !isSameList(later.call.tools, call.tools))
        : -1;
      const overheadCalls = summaryCalls.get(call) ?? [];
      const { written, written_1h } = call.reply!.usage;
      return priceBreak({
        step: step.number,
        model: call.model,
        ...tokens,
        ...written_1h && { one_hour: true },
        ...!written && { no_write: true },
        overhead: totalOf(chargesOf(trajectory, overheadCalls)).usage,
        overhead_model: (overheadCalls[0] ?? call).model,
        calls_after: (nextTools < 0 ? thread.length : nextTools) - index,
      }, trajectory.models);
    })
  ).sort((a, b) => a.step - b.step);
}

type Miss =
  & Pick<BreakTokens, "message" | "role" | "cause" | "text" | "tokens" | "prompt" | "measured" | "freed">
  & { readonly byToolsAlone?: boolean };

/** The request shows no change, and the counts show a miss all the same. */
function reportedMiss(step: Step, caches: Caches, trajectory: Trajectory): Miss | undefined {
  const { call } = step;
  const tokens = missedTokens(step) ?? 0;
  if (tokens <= MISS_TOLERANCE || !caches.isUsed(call.model)) return undefined;
  const cause = missCause(step, { caches, trajectory });
  return { message: 0, role: "none", cause, tokens, prompt: call.reply!.usage.prompt!, measured: true, freed: 0 };
}

/** The request does not extend the last one. One that goes back to an earlier place may still be in the cache. */
function missAfterChange(step: Step, trajectory: Trajectory): Miss | undefined {
  const { call, rewrites } = step;
  const last = step.last!.call;
  const hasOtherTools = !isSameList(last.tools, call.tools);
  if (!hasOtherTools && rewrites.every(({ cause }) => cause === "rewind")) return undefined;
  const sent = messagesOf(trajectory, hashesIn(last.context));
  const input = messagesOf(trajectory, hashesIn(call.context));
  const differs = (old: Message, now: Message | undefined): boolean =>
    old !== now && (!now || sentHash(old) !== sentHash(now));
  const changed = sent.findIndex((old, index) => differs(old, input[index]));
  if (!hasOtherTools && changed < 0) return undefined;

  const { usage } = call.reply!;
  const toolTokens = ({ tools }: Call): number =>
    estimateTokens((tools ?? []).map((hash) => trajectory.items.get(hash)!));
  const toolsAsText = ({ tools }: Call): string =>
    JSON.stringify((tools ?? []).map((hash) => toChatTool(trajectory.items.get(hash) as ToolSpec).function));
  const estimated = call.estimatedTokens ?? toolTokens(call) + estimateTokens(input);
  const prompt = usage.prompt ?? estimated;
  // A log lacks the tools and the system prompt, so its messages cannot be scaled to the provider's count.
  const scale = call.estimatedTokens || call.tools ? prompt / estimated : 1;
  const count = (messages: readonly Message[]): number => estimateTokens(messages) * scale;

  // The tools come before every message.
  const first = hasOtherTools ? 0 : changed;
  const afterPrefix = hasOtherTools ? prompt : count(input.slice(first));
  const missed = usage.cached === null ? afterPrefix : prompt - usage.cached;
  const since = trajectory.history.slice(last.position, call.position).filter(({ thread }) => thread === call.thread);
  const appended = messagesOf(trajectory, since.map(({ item }) => item));
  const resent = new Set(input.slice(first).map(sentHash));
  const fresh = appended.filter((message) => resent.has(sentHash(message)));
  const freedTools = call.hiddenToolTokens ?? toolTokens(last) - toolTokens(call);
  const rewrite = rewrites.findLast(({ isCompaction }) => isCompaction) ?? rewrites.at(-1);
  return {
    message: first,
    role: hasOtherTools ? "tools" : sent[first]!.role,
    cause: changed >= 0 ? rewrite!.cause : "tools",
    ...!followsCompaction(step) && {
      text: hasOtherTools
        ? changeIn(toolsAsText(last), toolsAsText(call))
        : changeIn(asText(sent[first]), asText(input[first])),
    },
    tokens: Math.max(0, Math.round(missed - count(fresh))),
    prompt,
    measured: usage.cached !== null,
    freed: Math.round(changed >= 0 ? count(sent) + count(appended) - count(input) : freedTools * scale),
    byToolsAlone: changed < 0,
  };
}

function asText(message: Message | undefined): string {
  if (message?.role !== "assistant") return message?.content ?? "";
  return [message.reasoning, message.content, ...message.calls.map(callAsText)].join(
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
function missCost({ tokens, prompt = 0, one_hour = false, no_write }: BreakTokens, prices: Prices): number | null {
  const rates = ratesFor(prompt, prices);
  const paid = no_write ? rates.input : writeRate(rates, { oneHour: one_hour });
  return roundedDollars(tokens * (paid - rates.cached) / 1e6);
}

/** It is more where the rewrite brought the request below the long-prompt prices. */
function savingPerCall({ freed, prompt = 0 }: BreakTokens, prices: Prices): number {
  const readCost = (tokens: number): number => tokens * ratesFor(tokens, prices).cached / 1e6;
  return readCost(prompt + freed) - readCost(prompt);
}
