/** What was said and done in one conversation, for its page. It is masked and packed at once, so it takes little memory. */
import { gzipSync } from "node:zlib";
import { subjectsOf } from "../agent/tool_uses.ts";
import { localTime } from "../text/format.ts";
import { type LimitedText, maskedStarts } from "../text/likely_keys/many.ts";
import { brief } from "../text/shorten.ts";
import type { Step } from "../trajectory/steps.ts";
import type { Call, Hash, Rewrite, Trajectory } from "../trajectory/trajectory.ts";
import type { Analysis } from "./conversation.ts";

export interface MessageEvent {
  readonly type: "message";
  readonly turn: number;
  text: string;
}

/** A step that a model answered. */
export interface CallEvent {
  readonly type: "call";
  readonly call: number;
  /** In this machine's time zone. */
  readonly time: string | null;
  /** Seconds since the call before. */
  readonly pause: number | null;
  readonly tokens: number | null;
  readonly usd: number | null;
  /** Of the calls since then that are no steps, such as a subagent's. */
  other_usd?: number;
  /** Another log has it too, or it is outside the chosen period. */
  readonly is_copy?: true;
  /** The start of the reply. */
  text: string;
  readonly tools: readonly { name: string; text: string }[];
}

export interface CompactionEvent {
  readonly type: "compaction";
  /** Among the conversation's own. `null` if it does not count here. */
  readonly number: number | null;
  /** The user's messages that were in the context before it. */
  readonly turns: readonly number[];
}

export type TranscriptEvent = MessageEvent | CallEvent | CompactionEvent | { readonly type: "rewind" };

export interface Transcript {
  /** The start of the user's first message, or else of the agent's. Empty if there is none. */
  readonly title: string;
  readonly messages: number;
  /** Those on which it has calls of its own, in this machine's time zone. */
  readonly days: readonly string[];
  /** Its events in their order, as gzipped JSON. */
  readonly packed: Uint8Array;
}

/** In characters. `answer` is a reply with no tool call, which the user was meant to read. */
const LIMITS = { message: 1_000_000, answer: 1200, reply: 240, tool: 160, name: 80, title: 90 };
/** A shorter message, such as "/clear" or "go on", tells no conversation apart. */
const MIN_TITLE = 12;
const MIN_TITLE_LINE = 30;

export function transcriptOf(analysis: Analysis): Transcript {
  const events = eventsOf(analysis);
  maskAndShorten(events);
  const messages = events.filter((event) => event.type === "message");
  const ownCalls = events.filter((event) => event.type === "call").filter(({ is_copy }) => !is_copy);
  // A fork starts with the messages of its parent.
  const ownTurn = analysis.charges.find(({ call }) => call.role === "agent")?.call.turn ?? 1;
  const own = events.some((event) => "is_copy" in event) ? messages.slice(ownTurn - 1) : messages;
  const first = own.find(({ text }) => text.length >= MIN_TITLE) ?? own[0] ?? ownCalls.find(({ text }) => text);
  return {
    // Copies, since a part of a string or of a buffer keeps the whole in memory.
    title: structuredClone(titleFrom(first?.text ?? "")),
    messages: messages.length,
    days: [...new Set(ownCalls.flatMap(({ time }) => time?.slice(0, 10) ?? []))],
    packed: new Uint8Array(gzipSync(new TextEncoder().encode(JSON.stringify(events)), { level: 1 })),
  };
}

/** Its first line, if that says enough. */
function titleFrom(text: string): string {
  const [line = ""] = text.split("\n", 1);
  return brief(line.length >= MIN_TITLE_LINE ? line : text, LIMITS.title).replace(/ \S{0,15}…$/, "…");
}

function eventsOf(analysis: Analysis): TranscriptEvent[] {
  const { trajectory } = analysis;
  // At one position of the history, a rewrite comes before what is added there.
  const placed = [
    ...rewriteEvents(trajectory),
    ...trajectory.turns.map(({ position, text }, index): Placed => [position, {
      type: "message",
      turn: index + 1,
      text,
    }]),
    ...callEvents(analysis),
  ];
  return placed.sort((a, b) => a[0] - b[0]).map(([, event]) => event);
}

type Placed = [position: number, event: TranscriptEvent];

function rewriteEvents({ rewrites, turns, history }: Trajectory): Placed[] {
  const turnsIn = ({ before, position: end }: Rewrite): number[] => {
    const present = new Set<Hash | undefined>(before);
    return turns.flatMap(({ position }, index) =>
      position < end && present.has(history[position]?.item) ? index + 1 : []
    );
  };
  let count = 0;
  return rewrites.flatMap((rewrite): Placed[] => {
    if (rewrite.cause === "rewind") return [[rewrite.position, { type: "rewind" }]];
    if (!rewrite.isCompaction) return [];
    const number = rewrite.isCopy ? null : ++count;
    return [[rewrite.position, { type: "compaction", number, turns: turnsIn(rewrite) }]];
  });
}

function callEvents({ trajectory, steps, charges }: Analysis): Placed[] {
  const paid = charges.filter(({ kind }) => kind !== "measurement");
  const costs = new Map(paid.map(({ call, cost_usd }) => [call, cost_usd]));
  const events = new Map<Call, CallEvent>();
  for (const step of steps.filter(({ call }) => call.reply)) {
    events.set(step.call, callEvent(step, { usd: costs.get(step.call) ?? null, trajectory }));
  }
  let [latest] = events.values();
  for (const call of trajectory.calls) {
    const usd = costs.get(call);
    const own = events.get(call);
    if (own) latest = own;
    else if (latest && usd) latest.other_usd = rounded((latest.other_usd ?? 0) + usd);
  }
  return [...events].map(([{ position }, event]) => [position, event]);
}

function callEvent(
  { call, answered, pauseSeconds, reply, toolCalls }: Step,
  { usd, trajectory }: { usd: number | null; trajectory: Trajectory },
): CallEvent {
  return {
    type: "call",
    call: answered,
    time: call.at === undefined ? null : localTime(call.at),
    pause: pauseSeconds,
    tokens: call.reply!.usage.prompt,
    usd: usd && rounded(usd),
    ...call.isCopy && { is_copy: true },
    text: (reply ?? call.reply!.message).content.trim(),
    tools: toolCalls.map((toolCall) => ({
      name: toolCall.name,
      text: subjectsOf(toolCall, trajectory.commandTools).join("\n"),
    })),
  };
}

function maskAndShorten(events: readonly TranscriptEvent[]): void {
  const fields: (LimitedText & { set(text: string): void })[] = [];
  const add = <Name extends string>(holder: Record<Name, string>, name: Name, limit: number): void => {
    if (holder[name]) fields.push({ text: holder[name], limit, set: (text) => holder[name] = text });
  };
  for (const event of events) {
    if (event.type === "message") add(event, "text", LIMITS.message);
    if (event.type !== "call") continue;
    add(event, "text", event.tools.length > 0 ? LIMITS.reply : LIMITS.answer);
    for (const tool of event.tools) {
      add(tool, "name", LIMITS.name);
      add(tool, "text", LIMITS.tool);
    }
  }
  maskedStarts(fields).forEach((text, index) => fields[index]!.set(text));
}

function rounded(usd: number): number {
  return Number(usd.toPrecision(6));
}
