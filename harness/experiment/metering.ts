/** Wrappers around a model that measure its calls. */
import type { AgentEvent, Emit } from "../agent/events.ts";
import type { Message } from "../agent/messages.ts";
import { type Model, type ModelRequest, type ToolSpec, TurnStopped } from "../agent/seams.ts";
import { estimateTokens, type TokenCounter } from "../context/tokens.ts";
import { hash } from "../input/hash.ts";
import { brief } from "../input/text.ts";
import { ProviderFault } from "../models/faults.ts";
import { toChatMessage, toChatTool } from "../models/protocols/chat_format.ts";
import type { FailedTry } from "./spend_limit.ts";

const hashes = new WeakMap<Message | ToolSpec, string>();

/** Equal for two messages or tools exactly when the provider is sent the same. */
export function itemHash(item: Message | ToolSpec): string {
  let value = hashes.get(item);
  if (value === undefined) {
    const sent = "role" in item ? toChatMessage(item, { name: "reasoning" }) : toChatTool(item);
    const hidden = "hiddenTokens" in item ? item.hiddenTokens : undefined;
    value = hash(JSON.stringify({ ...sent, hidden }));
    hashes.set(item, value);
  }
  return value;
}

export function requestHash({ tools, messages }: ModelRequest): string {
  return hash([...tools, ...messages].map(itemHash).join(""));
}

/** Emits a `call` event for each finished call, and corrects `counter` by the agent's. */
export function metered(model: Model, { counter, emit }: { counter: TokenCounter; emit: Emit }): Model {
  return async (request) => {
    const reply = await model(request);
    const estimated = estimateTokens([...request.tools, ...request.messages]);
    if (request.purpose === "agent") counter.correct(estimated, reply.usage.prompt);
    emit({ type: "call", purpose: request.purpose, hash: requestHash(request), estimated, reply });
    return reply;
  };
}

/** A failed try is stored as a call with no reply, so that every total counts it. */
export function failedCall({ usage, estimated }: FailedTry): Extract<AgentEvent, { type: "call" }> {
  const message = { role: "assistant", content: "", reasoning: "", calls: [] } as const;
  const reply = { message, cutOff: true, usage, firstTokenMs: 0, totalMs: 0, servedBy: "" };
  return { type: "call", purpose: "failed", hash: "", estimated, reply };
}

/** Stands in for a provider with a smaller window. A request that only the provider's count shows too large fails too. */
export function windowed(model: Model, { counter, window }: { counter: TokenCounter; window: number }): Model {
  const check = (tokens: number): void => {
    if (tokens > window) {
      throw new TurnStopped("overflow", `A request of ${tokens} tokens passed the window of ${window}`);
    }
  };
  return async (request) => {
    if (request.embedding) return await model(request);
    check(counter.count([...request.tools, ...request.messages]));
    const reply = await model(request);
    check(reply.usage.prompt ?? 0);
    return reply;
  };
}

/**
 * Refuses the reply of a server that dropped part of the prompt without saying so, as Ollama does: what it measures is
 * not the arm. The signs are a count far below ours, or one that stands still while the conversation grows.
 */
export function rejectTruncatedPrompts(model: Model): Model {
  let last: { messages: readonly Message[]; counted: number; tools: number } | undefined;
  return async (request) => {
    const reply = await model(request);
    const { messages, purpose } = request;
    const counted = reply.usage.prompt;
    if (counted === null || request.embedding) return reply;
    // Servers may leave reasoning out of the prompt, and a template without tools leaves out the definitions.
    const reasoning = messages.reduce(
      (sum, m) => sum + (m.role === "assistant" ? m.reasoning.length / 2 + (m.hiddenTokens ?? 0) : 0),
      0,
    );
    const sent = estimateTokens(messages);
    const extended = last?.messages.every((message, index) => message === messages[index]);
    // A shorter list of tools also shortens the prompt. ReAct has its list in the first message.
    const tools = estimateTokens(request.tools);
    const stuck = last && extended && tools >= last.tools && counted <= last.counted &&
      sent - estimateTokens(last.messages) > 400 + reasoning;
    if (stuck || (sent > 2000 && counted < (sent - reasoning) * 0.4)) {
      const message =
        `The server counted ${counted} tokens of a prompt of about ${sent}, so it cut the prompt. Give it a larger context`;
      throw new ProviderFault(message, "give_up");
    }
    if (purpose === "agent") last = { messages, counted, tools };
    return reply;
  };
}

/** Ends the turn when the model declines to work. Asking again would only pay for the same answer. */
export function stopOnRefusal(model: Model): Model {
  return async (request) => {
    const reply = await model(request);
    if (!reply.refused || request.purpose !== "agent") return reply;
    const words = brief(reply.message.content, 200);
    throw new TurnStopped("refusal", `The model refused${words ? `: ${words}` : ""}`);
  };
}

/** Starts the system prompt of each side question with the nonce, so that those of two episodes share no cache either. */
export function withNonce(model: Model, nonce: string | undefined): Model {
  return (request) => {
    const [first, ...rest] = request.messages;
    if (!nonce || first?.role !== "system") return model(request);
    return model({ ...request, messages: [{ role: "system", content: `[${nonce}]\n${first.content}` }, ...rest] });
  };
}
