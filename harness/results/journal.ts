/**
 * Doing an episode again from its trace. The loop and the tools run as ever, which rebuilds the workspace and the strategy's
 * state, while the model's replies come from the record. Resume and replay are both this.
 */
import type { ModelRequest, Reply } from "../agent/seams.ts";
import { type CallEvent, isFinishedCall, type TraceEvent } from "../trajectory/events.ts";
import { requestHash } from "../trajectory/hashes.ts";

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

  unusedPurposes(): string[] {
    return this.#calls.map(({ event }) => event.purpose);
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
