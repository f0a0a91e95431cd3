import { type Message, withoutReasoning } from "../agent/messages.ts";
import type { Model } from "../agent/seams.ts";
import { BadRequest } from "./faults.ts";

const REJECTED =
  /invalid\W+signature\W+in\W+thinking|invalid\W+data\W+in\W+redacted_thinking|invalid_encrypted_content/i;

/**
 * Signed reasoning can be invalid for causes that a protocol cannot see: a gateway before Claude, another account or
 * model after a resume or a fork. When the server rejects it, the request goes again without it, and so do later ones.
 */
export function droppingRejectedReasoning(model: Model): Model {
  let replacements: WeakMap<Message, Message> | undefined;
  const replaced = (messages: readonly Message[]): readonly Message[] =>
    replacements ? messages.map((message) => replacements!.get(message) ?? message) : messages;
  return async (request) => {
    try {
      return await model({ ...request, messages: replaced(request.messages) });
    } catch (error) {
      if (!(error instanceof BadRequest && REJECTED.test(error.message))) throw error;
      replacements ??= new WeakMap();
      for (const message of request.messages) {
        if (message.role !== "assistant") continue;
        replacements.set(message, withoutReasoning(message));
      }
      return await model({ ...request, messages: replaced(request.messages) });
    }
  };
}
