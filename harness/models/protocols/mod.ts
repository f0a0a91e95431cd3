import { anthropicProtocol } from "./anthropic.ts";
import { chatProtocol } from "./chat.ts";
import type { Api, Protocol, ProtocolOptions } from "./protocol.ts";
import { responsesProtocol } from "./responses.ts";

export const PROTOCOLS: Readonly<Record<Api, (options: ProtocolOptions) => Protocol>> = {
  chat: chatProtocol,
  responses: responsesProtocol,
  anthropic: anthropicProtocol,
};
