/** Which requests did not extend the last one, why, and what that cost. */
import type { Message } from "../agent/messages.ts";
import type { Usage } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { addUsage, NO_USAGE, type Prices, ratesFor, writeRate } from "../models/prices.ts";
import { itemHash } from "../runners/metering.ts";
import type { EpisodeEvent } from "../trajectory/events.ts";

export interface CacheBreak {
  readonly step: number;
  /** The first message of the last request that changed: its index, and its role. Or 0 and "tools". */
  readonly message: number;
  readonly role: string;
  readonly cause: string;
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
  /** The calls that the strategy made for the rewrite. */
  readonly overhead: Usage;
  /** The agent's requests from this one on that are spared the freed tokens. */
  readonly calls_after: number;
}

export function cacheBreaksOf(events: readonly EpisodeEvent[]): CacheBreak[] {
  const breaks: CacheBreak[] = [];
  let sent: readonly Message[] = [];
  let appended: Message[] = [];
  let rewrite: { view: readonly Message[]; cause: string } | undefined;
  let [step, overhead, unoffered, offerChanged] = [0, NO_USAGE, 0, false];
  for (const [at, event] of events.entries()) {
    if (event.type === "conversation") [sent, appended] = [[], []];
    if (event.type === "message") appended.push(event.message);
    if (event.type === "rewrite") rewrite = event;
    if (event.type === "offer") [unoffered, offerChanged] = [event.freed, true];
    if (event.type === "request") step++;
    if (event.type !== "call") continue;
    const { usage } = event.reply;
    if (event.purpose === "summary") overhead = addUsage(overhead, usage);
    if (event.purpose !== "agent") continue;

    // A variant's note comes after the rewrite.
    const notes = appended.filter((item) =>
      item.role === "user" && item.kind === "note" && !rewrite?.view.includes(item)
    );
    const view = rewrite ? [...rewrite.view, ...notes] : [...sent, ...appended];
    const changed = rewrite
      ? sent.findIndex((old, index) => !view[index] || itemHash(old) !== itemHash(view[index]))
      : -1;
    const byTools = offerChanged && sent.length > 0;
    if (byTools || changed >= 0) {
      const message = byTools ? 0 : changed;
      const prompt = usage.prompt ?? event.estimated;
      const scale = prompt / event.estimated;
      const count = (messages: readonly Message[]): number => estimateTokens(messages) * scale;
      const missed = usage.cached !== null ? prompt - usage.cached : byTools ? prompt : count(view.slice(message));
      const kept = new Set(view.slice(message).map(itemHash));
      breaks.push({
        step,
        message,
        role: byTools ? "tools" : sent[message]!.role,
        cause: changed >= 0 ? rewrite!.cause : "tools",
        tokens: Math.max(0, Math.round(missed - count(appended.filter((fresh) => kept.has(itemHash(fresh)))))),
        prompt,
        ...usage.written_1h && { one_hour: true },
        measured: usage.cached !== null,
        freed: Math.round(changed >= 0 ? count(sent) + count(appended) - count(view) : unoffered * scale),
        overhead,
        calls_after: callsFrom(events.slice(at), changed >= 0 ? ["conversation"] : ["conversation", "offer"]),
      });
    }
    [sent, appended, rewrite, overhead, offerChanged] = [view, [], undefined, NO_USAGE, false];
  }
  return breaks;
}

function callsFrom(events: readonly EpisodeEvent[], ends: readonly string[]): number {
  const end = events.findIndex(({ type }) => ends.includes(type));
  return events.slice(0, end < 0 ? undefined : end).filter((e) => e.type === "call" && e.purpose === "agent").length;
}

/** What missing the cache added to the bill. */
export function breakCost(
  { tokens, prompt = 0, one_hour: oneHour = false }: CacheBreak,
  prices: Prices | null,
): number | null {
  if (!prices) return null;
  const rates = ratesFor(prompt, prices);
  return Number((tokens * (writeRate(rates, { oneHour }) - rates.cached) / 1e6).toFixed(10));
}

/** What each later call saves in cache reads. That is more where the rewrite brought it below the long-prompt prices. */
export function savingPerCall({ freed, prompt = 0 }: CacheBreak, prices: Prices): number {
  const read = (tokens: number): number => tokens * ratesFor(tokens, prices).cached / 1e6;
  return read(prompt + freed) - read(prompt);
}
