/** Wrappers around a model that measure its calls. */
import type { AgentEvent, Emit } from "../agent/events.ts";
import type { Message } from "../agent/messages.ts";
import { type Model, type ModelRequest, type ToolSpec, TurnStopped } from "../agent/seams.ts";
import { estimateTokens, type TokenCounter } from "../agent/tokens.ts";
import { hash } from "../math/hash.ts";
import { toChatMessage, toChatTool } from "../models/protocols/chat_format.ts";
import type { FailedTry } from "../models/spend_limit.ts";
import { brief } from "../text/shorten.ts";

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
