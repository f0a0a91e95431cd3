/** An agent as its callers see it, and the one piece of code that takes it through the user's turns. */
import type { TurnEnd } from "../agent/events.ts";
import type { Message } from "../agent/messages.ts";
import type { Reply } from "../agent/seams.ts";
import type { Call } from "../trajectory/trajectory.ts";

export interface Runner {
  /** Starts a conversation with an empty context. */
  open(systemPrompt: string): void;
  turn(prompt: string, signal: AbortSignal): Promise<TurnEnd>;
  /** Stops its servers and plugins. Only the first call does anything. */
  close(): Promise<void>;
}

export interface ProbedRunner extends Runner {
  /** Asks its model a probe's question outside the conversation, also after `close`. `messages` start with the input of `step`. */
  ask(messages: readonly Message[], step: Call): Promise<Reply>;
  /** Frees what it kept for `ask`. */
  release?(): void;
}

export interface PromptText {
  readonly text: string;
  /** The ids of the task's rules that are due in it. */
  readonly rules?: readonly string[];
}

export interface UserTurn {
  /** Set if a conversation starts here. */
  readonly system?: PromptText | undefined;
  readonly prompt: PromptText;
}

/** Stops at the first turn that does not finish, and says how the last one ended. */
export async function driveTurns(
  runner: Runner,
  turns: readonly UserTurn[],
  { signal, onRule }: { signal: AbortSignal; onRule?: (id: string) => void },
): Promise<TurnEnd> {
  const deliver = ({ text, rules = [] }: PromptText): string => {
    for (const id of rules) onRule?.(id);
    return text;
  };
  for (const { system, prompt } of turns) {
    if (system) runner.open(deliver(system));
    const end = await runner.turn(deliver(prompt), signal);
    if (end.stop !== "done") return end;
  }
  return { stop: "done" };
}
