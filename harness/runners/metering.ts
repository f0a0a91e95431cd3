/** Wrappers around a model that record or limit its calls. */
import type { Message } from "../agent/messages.ts";
import { type Model, type Reply, TurnStopped } from "../agent/seams.ts";
import { estimateTokens, type TokenCounter } from "../agent/tokens.ts";
import type { SideModel } from "../models/consult.ts";
import type { ModelId } from "../models/endpoint.ts";
import { NO_USAGE } from "../models/prices.ts";
import type { FailedTry } from "../models/spend_limit.ts";
import { brief } from "../text/shorten.ts";
import type { CallEvent } from "../trajectory/events.ts";
import { requestHash } from "../trajectory/hashes.ts";

/** A side call's input often repeats the conversation, so a trace that held it would grow with the square of its steps. */
const STORED_INPUTS = ["summary", "probe", "judge"];

/** Emits a `call` event for each finished call of the model `id`, and corrects `counter` by the agent's. */
export function metered(
  model: Model,
  { id, counter, emit }: { id: ModelId; counter?: TokenCounter; emit(event: CallEvent): void },
): Model {
  return async (request) => {
    const { purpose, messages, tools } = request;
    const reply = await model(request);
    const estimated = estimateTokens([...tools, ...messages]);
    if (purpose === "agent") counter?.correct(estimated, reply.usage.prompt);
    const sent = STORED_INPUTS.includes(purpose) && { input: messages, tools };
    emit({ type: "call", purpose, model: id, hash: requestHash(request), estimated, reply, ...sent });
    return reply;
  };
}

export const NO_REPLY: Reply = {
  message: { role: "assistant", content: "", reasoning: "", calls: [] },
  cutOff: true,
  usage: NO_USAGE,
  firstTokenMs: 0,
  totalMs: 0,
  servedBy: "",
};

/** A failed try is stored as a call with an empty reply, so that every total counts it. */
export function failedCall({ model, usage, estimated }: FailedTry): CallEvent {
  const reply = { ...NO_REPLY, usage };
  return { type: "call", purpose: "failed", model, hash: "", estimated, reply };
}

/** For a model that reads another's conversation. Signed reasoning is valid only for the model that wrote it. */
export function withoutSignedFields(model: Model): Model {
  const plain = (message: Message): Message => {
    if (message.role !== "assistant") return message;
    const calls = message.calls.map(({ id, name, arguments: text }) => ({ id, name, arguments: text }));
    return { role: "assistant", content: message.content, reasoning: message.reasoning, calls };
  };
  return (request) => model({ ...request, messages: request.messages.map(plain) });
}

/** Stands in for a provider with a smaller window. A request that only the provider's count shows too large fails too. */
export function withWindow(model: Model, { counter, window }: { counter: TokenCounter; window: number }): Model {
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

/** `model` as the judge of the episode with this nonce. */
export function judgeIn(model: Model, nonce: string | undefined): SideModel {
  const own = withNonce(model, nonce);
  return (request) => own({ ...request, purpose: "judge" });
}
