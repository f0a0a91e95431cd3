import { viewAfter } from "../agent/events.ts";
import type { AssistantMessage, Message } from "../agent/messages.ts";
import type { Touch } from "../sandbox/touches.ts";
import type { FileChange } from "../sandbox/workspace.ts";
import type { EpisodeEvent } from "../trajectory/events.ts";

/** One request of the agent's, and what came of it. */
export interface Step {
  /** Counts from 1 over the episode. */
  readonly number: number;
  readonly turn: number;
  readonly view: readonly Message[];
  /** Rewrites of the view before this request. */
  readonly compactions: number;
  reply?: AssistantMessage;
  changes: readonly FileChange[];
  touches: readonly Touch[];
}

export interface Delivery {
  /** Where the message that carried the rule stands in the history. */
  readonly position: number;
  /** Steps and rewrites before it. */
  readonly steps: number;
  readonly compactions: number;
}

/** An episode's events, arranged for grading. */
export interface Transcript {
  readonly history: readonly Message[];
  readonly steps: readonly Step[];
  readonly compactions: number;
  readonly deliveries: ReadonlyMap<string, Delivery>;
  /** The final message of each turn that the agent finished. */
  readonly answers: readonly string[];
}

export function transcriptOf(events: readonly EpisodeEvent[]): Transcript {
  const history: Message[] = [];
  const steps: Step[] = [];
  const answers: string[] = [];
  const deliveries = new Map<string, Delivery>();
  let view: Message[] = [];
  let [turn, compactions] = [1, 0];
  for (const event of events) {
    const step = steps.at(-1);
    view = viewAfter(view, event);
    if (event.type === "message") {
      history.push(event.message);
      if (step && event.message.role === "assistant") step.reply = event.message;
    } else if (event.type === "rewrite") compactions++;
    else if (event.type === "request") {
      steps.push({ number: steps.length + 1, turn, view: [...view], compactions, changes: [], touches: [] });
    } else if (event.type === "files" && step) {
      step.changes = [...step.changes, ...event.changes];
      step.touches = [...step.touches, ...event.touches ?? []];
    } else if (event.type === "rule") {
      deliveries.set(event.id, { position: history.length, steps: steps.length, compactions });
    } else if (event.type === "turn_end" && event.stop === "done") {
      answers.push(step?.reply?.content ?? "");
      turn++;
    }
  }
  return { history, steps, compactions, deliveries, answers };
}
