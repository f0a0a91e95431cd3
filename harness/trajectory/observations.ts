/** What was seen from outside an external agent, each with the moment at which it was seen. */
import { EXTERNAL, type TraceEvent } from "./events.ts";
import type { Trajectory } from "./trajectory.ts";

export interface Moment {
  /** The calls that had ended. */
  readonly calls: number;
  readonly turn: number;
}

export class Observations {
  isExternal = false;
  readonly prompts: string[] = [];
  readonly rules: { readonly id: string; readonly text: string | undefined; readonly turn: number }[] = [];
  /** One for each of the trajectory's changes, and for each of its touches. */
  readonly changes: Moment[] = [];
  readonly touches: Moment[] = [];

  /** `before` does not have the event yet. */
  add(event: TraceEvent, before: Pick<Trajectory, "calls" | "turns">): void {
    if (event.type === "prompt") this.prompts.push(event.text);
    if (event.type === "rule") this.rules.push({ id: event.id, text: event.text, turn: before.turns.length + 1 });
    this.isExternal ||= event.type === "prompt" || (event.type === "call" && event.purpose === EXTERNAL);
    if (event.type !== "files" || !this.isExternal) return;
    const now = { calls: before.calls.length, turn: before.turns.length };
    for (const _ of event.changes ?? []) this.changes.push(now);
    for (const _ of event.touches ?? []) this.touches.push(now);
  }
}
