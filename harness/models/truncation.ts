import type { Message } from "../agent/messages.ts";
import type { Model } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { ProviderFault } from "./faults.ts";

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
