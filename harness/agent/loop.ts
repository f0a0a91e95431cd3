import { answerCalls } from "./calls.ts";
import type { Emit, TurnEnd } from "./events.ts";
import { type Message, pairingFault } from "./messages.ts";
import {
  type Conversation,
  type Hook,
  type Model,
  type Offer,
  type Strategy,
  type Tool,
  TurnStopped,
} from "./seams.ts";

export interface Agent {
  readonly model: Model;
  readonly strategy: Strategy;
  readonly tools: readonly Tool[];
  readonly hooks: readonly Hook[];
  /** Requests allowed in one turn. */
  readonly maxSteps: number;
  readonly emit: Emit;
}

/** Adds a message to the history and the view. */
export function append(conversation: Conversation, message: Message, emit: Emit): void {
  conversation.history.push(message);
  conversation.view = [...conversation.view, message];
  emit({ type: "message", message });
}

/** Works until the model answers without a tool call. However it ends, the conversation can take another turn. */
export async function runTurn(agent: Agent, conversation: Conversation, signal: AbortSignal): Promise<TurnEnd> {
  let end: TurnEnd = { stop: "max_steps" };
  try {
    for (let count = 0; count < agent.maxSteps && end.stop !== "done"; count++) {
      signal.throwIfAborted();
      if (await step(agent, conversation, signal)) end = { stop: "done" };
    }
  } catch (error) {
    if (signal.aborted) end = { stop: "cancelled" };
    else if (error instanceof TurnStopped) end = { stop: error.stop, detail: error.message };
    else throw error;
  }
  agent.emit({ type: "turn_end", ...end });
  return end;
}

/** One request and its tool calls. Returns whether the turn is done. */
async function step(agent: Agent, conversation: Conversation, signal: AbortSignal): Promise<boolean> {
  const { model, strategy, tools, hooks, emit } = agent;
  const rewrite = await strategy(conversation, signal);
  const fault = pairingFault(rewrite?.view ?? conversation.view);
  if (fault) throw new TurnStopped("strategy_error", `Cannot send the view: ${fault}`);
  if (rewrite) {
    conversation.view = rewrite.view;
    emit({ type: "rewrite", ...rewrite });
  }

  let offer: Offer = { tools, notes: [] };
  for (const hook of hooks) offer = await hook.beforeRequest?.(offer, conversation, signal) ?? offer;
  for (const content of offer.notes) append(conversation, { role: "user", kind: "note", content }, emit);

  emit({ type: "request" });
  const onDelta = (channel: "text" | "reasoning", text: string): void => emit({ type: "delta", channel, text });
  const reply = await model({ purpose: "agent", messages: conversation.view, tools: offer.tools, signal, onDelta });
  append(conversation, reply.message, emit);

  const { calls } = reply.message;
  for await (const result of answerCalls(calls, { ...agent, conversation }, signal)) append(conversation, result, emit);
  if (calls.length > 0) return false;

  for (const hook of hooks) {
    const content = await hook.beforeFinish?.(reply, conversation, signal);
    if (content === undefined) continue;
    append(conversation, { role: "user", kind: "correction", content }, emit);
    return false;
  }
  return true;
}
