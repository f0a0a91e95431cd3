/** A recorded program's request for embeddings, as a call that can be held to the limits and charged. */
import type { Model, ModelRequest, Reply } from "../../agent/seams.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import type { ModelId } from "../../models/endpoint.ts";
import { ProviderFault } from "../../models/faults.ts";
import { decodeEmbeddings } from "../../models/protocols/embeddings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import type { CallEvent } from "../../trajectory/events.ts";
import { NO_REPLY } from "../metering.ts";

export interface EmbeddingsCall {
  readonly id: ModelId;
  readonly signal: AbortSignal;
  send(): Promise<Response>;
  charging(call: Model): Model;
  onCall(event: CallEvent): void;
}

/** Gives the server's response as it is. The texts and the vectors are not recorded. */
export async function passEmbeddings(fields: Fields, options: EmbeddingsCall): Promise<Response> {
  const { id, signal } = options;
  const messages = [{ role: "user", content: JSON.stringify(fields.input ?? "") }] as const;
  const request: ModelRequest = { purpose: "embedding", embedding: String(fields.model), messages, tools: [], signal };
  let response: Response | undefined;
  const call = async (): Promise<Reply> => {
    response = await options.send();
    if (!response.ok) throw new ProviderFault(`The server answered ${response.status}`, "give_up");
    const { usage } = decodeEmbeddings(await response.clone().json());
    return { ...NO_REPLY, cutOff: false, usage };
  };
  try {
    const reply = await options.charging(call)(request);
    options.onCall({
      type: "call",
      purpose: "embedding",
      model: id,
      hash: "",
      estimated: estimateTokens(messages),
      reply,
    });
  } catch (error) {
    if (!response || response.ok) throw error;
  }
  return response!;
}
