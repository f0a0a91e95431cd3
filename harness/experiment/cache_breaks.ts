/** Which requests did not extend the last one, why, and what that cost. */
import type { Message } from "../agent/messages.ts";
import type { Usage } from "../agent/seams.ts";
import { estimateTokens } from "../context/tokens.ts";
import { addUsage, NO_USAGE, type Prices } from "../models/prices.ts";
import type { EpisodeEvent } from "../task/events.ts";
import { itemHash } from "./metering.ts";

export interface CacheBreak {
  readonly step: number;
  /** The first message of the last request that changed: its index, and its role. */
  readonly message: number;
  readonly role: string;
  readonly cause: string;
  /** Tokens that were not new, and missed the cache. */
  readonly tokens: number;
  /** Whether `tokens` rests on the hits that the provider reported, or only on the common prefix. */
  readonly measured: boolean;
  /** Tokens by which this request was shorter than without the rewrite. */
  readonly freed: number;
  /** The calls that the strategy made for the rewrite. */
  readonly overhead: Usage;
  /** The agent's requests from this one on, each of which is spared the freed tokens. */
  readonly calls_after: number;
}

export function cacheBreaksOf(events: readonly EpisodeEvent[]): CacheBreak[] {
  let remaining = events.filter((event) => event.type === "call" && event.purpose === "agent").length;
  const breaks: CacheBreak[] = [];
  let sent: readonly Message[] = [];
  let appended: Message[] = [];
  let rewrite: { view: readonly Message[]; cause: string } | undefined;
  let [step, overhead] = [0, NO_USAGE];
  for (const event of events) {
    if (event.type === "message") appended.push(event.message);
    if (event.type === "rewrite") rewrite = event;
    if (event.type === "request") step++;
    if (event.type !== "call") continue;
    const { usage } = event.reply;
    if (event.purpose !== "agent") {
      overhead = addUsage(overhead, usage);
      continue;
    }
    const view = rewrite?.view ?? [...sent, ...appended];
    const message = rewrite
      ? sent.findIndex((old, index) => !view[index] || itemHash(old) !== itemHash(view[index]))
      : -1;
    if (rewrite && message >= 0) {
      const prompt = usage.prompt ?? event.estimated;
      const count = (messages: readonly Message[]): number => estimateTokens(messages) * prompt / event.estimated;
      const missed = usage.cached === null ? count(view.slice(message)) : prompt - usage.cached;
      const kept = new Set(view.slice(message).map(itemHash));
      breaks.push({
        step,
        message,
        role: sent[message]!.role,
        cause: rewrite.cause,
        tokens: Math.max(0, Math.round(missed - count(appended.filter((fresh) => kept.has(itemHash(fresh)))))),
        measured: usage.cached !== null,
        freed: Math.round(count(sent) + count(appended) - count(view)),
        overhead,
        calls_after: remaining,
      });
    }
    remaining--;
    [sent, appended, rewrite, overhead] = [view, [], undefined, NO_USAGE];
  }
  return breaks;
}

/** What missing the cache added to the bill. */
export function breakCost(tokens: number, prices: Prices | null): number | null {
  return prices && Number((tokens * ((prices.written ?? prices.input) - prices.cached) / 1e6).toFixed(10));
}
