/**
 * Doing an episode again from its trace. The loop and the tools run as ever, which rebuilds the workspace and the strategy's
 * state, while the model's replies come from the record. Resume, replay and fork are all this.
 */
import { CANCELLED } from "../agent/calls.ts";
import type { Agent } from "../agent/loop.ts";
import type { AssistantMessage } from "../agent/messages.ts";
import type { Hook, ModelRequest, Reply } from "../agent/seams.ts";
import { NO_USAGE } from "../models/prices.ts";
import { requestHash } from "../runners/metering.ts";
import type { TraceEvent } from "../trajectory/trace.ts";

export type CallEvent = Extract<TraceEvent, { type: "call" }>;

/** Whether this is a call with a reply that the episode used. */
export function isFinishedCall(event: TraceEvent): boolean {
  return event.type === "call" && event.purpose !== "failed" && event.purpose !== "abandoned";
}

/** A trace's model calls, to be used once each. */
export class Journal {
  readonly #calls: { event: CallEvent; retries: string[] }[] = [];
  /** Those of the request that the trace ends with, which has no reply. */
  readonly #lastRetries: string[];

  constructor(events: readonly TraceEvent[]) {
    let retries: string[] = [];
    for (const event of events) {
      if (event.type === "notice" && event.kind === "retry") retries.push(event.detail);
      if (event.type !== "call") continue;
      const isFinished = isFinishedCall(event);
      this.#calls.push({ event, retries: isFinished ? retries : [] });
      if (isFinished) retries = [];
    }
    this.#lastRetries = retries;
  }

  /** Whether a recorded reply has not been used yet. */
  get hasReplies(): boolean {
    return this.#calls.some(({ event }) => isFinishedCall(event));
  }

  takeLastRetries(): string[] {
    return this.#lastRetries.splice(0);
  }

  /** The recorded reply to this very request, and the failed tries before it. */
  take(request: ModelRequest): { reply: Reply; retries: readonly string[] } | undefined {
    if (this.#calls.length === 0) return undefined;
    const hash = requestHash(request);
    const index = this.#calls.findIndex(({ event }) => event.hash === hash && event.purpose === request.purpose);
    const [found] = index < 0 ? [] : this.#calls.splice(index, 1);
    return found && { reply: found.event.reply, retries: found.retries };
  }

  /** Gives up the calls that were not used. */
  drain(): CallEvent[] {
    return this.#calls.splice(0).map(({ event }) => event);
  }
}

/** Puts each recorded tool result in place of the new one, which may hold other timings, while the calls are the same. */
export function recordedResults(events: readonly TraceEvent[]): Hook {
  const results = events.flatMap((event) =>
    event.type === "message" && event.message.role === "tool" ? [event.message] : []
  ).reverse();
  return {
    afterTool(result, call) {
      const recorded = results.pop();
      // A call that was cancelled then has really run now.
      if (recorded?.callId === call.id && !recorded.content.startsWith(CANCELLED.content)) {
        return { ok: recorded.ok, content: recorded.content };
      }
      results.length = 0;
      return result;
    },
  };
}

/** The events of a trace up to the end of step `steps`. */
export function firstSteps(events: readonly TraceEvent[], steps: number): TraceEvent[] {
  let step = 0;
  return events.filter(({ type }) => (step += Number(type === "request")) <= steps && type === "message");
}

/** An agent that first repeats the steps in `lead`, free of charge and with no say for its strategy and hooks, and then goes on as `agent`. */
export function withReplayedPrefix(agent: Agent, lead: readonly TraceEvent[]): Agent {
  const messages = lead.flatMap((event) => event.type === "message" ? [event.message] : []);
  const places = [...messages.keys()].filter((place) => messages[place]!.role === "assistant").reverse();
  const free = { cutOff: false, usage: NO_USAGE, firstTokenMs: 0, totalMs: 0, servedBy: "" };
  /** Where the latest reply stands in `lead`, if it is from there. */
  let led: number | undefined;
  const waiting = (hook: Hook): Hook => ({
    afterTool: (result, ...rest) => hook.afterTool?.(result, ...rest) ?? result,
    beforeRequest: (offer, ...rest) => (places.length === 0 && hook.beforeRequest?.(offer, ...rest)) || offer,
    beforeTool: (call, ...rest) => (led === undefined && hook.beforeTool?.(call, ...rest)) || call,
    beforeFinish: (...all) => led === undefined ? hook.beforeFinish?.(...all) : undefined,
  });
  const corrections: Hook = {
    beforeFinish() {
      const next = messages[(led ?? Infinity) + 1];
      return next?.role === "user" && next.kind === "correction" ? next.content : undefined;
    },
  };
  return {
    ...agent,
    model(request) {
      led = places.pop();
      return led === undefined
        ? agent.model(request)
        : Promise.resolve({ ...free, message: messages[led] as AssistantMessage });
    },
    strategy: (conversation, signal) => places.length > 0 ? undefined : agent.strategy(conversation, signal),
    hooks: [...agent.hooks.map(waiting), corrections, recordedResults(lead)],
  };
}
