/** Our own loop as a runner. */
import { append, runTurn } from "../agent/loop.ts";
import type { Message } from "../agent/messages.ts";
import type { Conversation, Tool } from "../agent/seams.ts";
import { type AgentParts, assembleAgent } from "./assemble_agent.ts";
import type { LoopSettings } from "./loop_settings.ts";
import { withReplayedPrefix } from "./replayed_steps.ts";
import type { ProbedRunner } from "./runner.ts";

export interface LoopRunner extends ProbedRunner {
  readonly tools: readonly Tool[];
  /** Whether a conversation has begun. */
  isOpen(): boolean;
  /** Adds a message of the harness's between two turns. */
  note(content: string): void;
}

export interface LoopOptions extends AgentParts {
  /** A stored conversation to go on with. */
  readonly conversation?: Conversation;
  /** Messages of another episode, whose steps it repeats first. */
  readonly prefix?: readonly Message[] | undefined;
}

export async function loopRunner(settings: LoopSettings, options: LoopOptions): Promise<LoopRunner> {
  const { emit, prefix } = options;
  const { agent: own, ask, close } = await assembleAgent(settings, options);
  const agent = prefix ? withReplayedPrefix(own, prefix) : own;
  let conversation = options.conversation ?? { history: [], view: [] };
  const isOpen = (): boolean => conversation.history.length > 0;
  const add = (message: Message): void => append(conversation, message, agent.emit);
  return {
    tools: agent.tools,
    isOpen,
    ask,
    close,
    open(content) {
      if (isOpen()) emit({ type: "conversation" });
      conversation = { history: [], view: [] };
      add({ role: "system", content });
    },
    note: (content) => add({ role: "user", kind: "note", content }),
    turn(content, signal) {
      add({ role: "user", content });
      return runTurn(agent, conversation, signal);
    },
  };
}
