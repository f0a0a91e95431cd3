import { isMapping } from "../input/mappings.ts";

/** A call as the model wrote it. `arguments` is meant to be JSON, and may not be. */
export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly arguments: string;
  /** Fields that the provider wants back unchanged. */
  readonly opaque?: Readonly<Record<string, unknown>>;
}

export interface SystemMessage {
  readonly role: "system";
  readonly content: string;
}

export interface UserMessage {
  readonly role: "user";
  readonly content: string;
  /** Set when the harness, not the user, wrote it. */
  readonly kind?: "summary" | "ledger" | "correction" | "note";
}

export interface AssistantMessage {
  readonly role: "assistant";
  readonly content: string;
  readonly reasoning: string;
  readonly calls: readonly ToolCall[];
  /** Tokens beyond this text: reasoning that goes back signed or encrypted, or what was left out when a log was read. */
  readonly hiddenTokens?: number;
  /** Fields that the provider wants back unchanged, such as signed reasoning. */
  readonly opaque?: Readonly<Record<string, unknown>>;
}

export interface ToolMessage {
  readonly role: "tool";
  readonly callId: string;
  readonly content: string;
  readonly ok: boolean;
  /** The size of a result whose text was left out when a log was read. */
  readonly hiddenTokens?: number;
}

/** Messages are never changed in place, so two views share a message exactly when they hold the same object. */
export type Message = SystemMessage | UserMessage | AssistantMessage | ToolMessage;

/** Whether the user wrote this message. */
export function isUserTurn(message: Message): message is UserMessage {
  return message.role === "user" && message.kind === undefined;
}

export function isSummary(message: Message): boolean {
  return message.role === "user" && message.kind === "summary";
}

export function callsIn(messages: readonly Message[]): ToolCall[] {
  return messages.flatMap((message) => message.role === "assistant" ? message.calls : []);
}

export function callAsText(call: ToolCall): string {
  return `${call.name} ${call.arguments}`;
}

/** Its text and calls alone: no reasoning, shown or signed. */
export function withoutReasoning(message: AssistantMessage): AssistantMessage {
  return { role: "assistant", content: message.content, reasoning: "", calls: message.calls };
}

/** The same for a message and its copy. It leaves out reasoning, which a strategy may clear. */
export function messageKey(message: Message): string {
  const ids = message.role === "assistant" ? message.calls.map(({ id }) => id) : "callId" in message && message.callId;
  return JSON.stringify([message.role, ids, message.content]);
}

/** Says how `view` parts a tool call from its result, which providers reject, or nothing if it does not. */
export function pairingFault(view: readonly Message[]): string | undefined {
  let open = new Set<string>();
  for (const message of view) {
    if (message.role === "tool") {
      if (!open.delete(message.callId)) return `the result of ${message.callId} has no call`;
    } else if (open.size > 0) break;
    else if (message.role === "assistant") open = new Set(message.calls.map((call) => call.id));
  }
  return open.size > 0 ? `the call ${[...open][0]} has no result` : undefined;
}

/** The arguments of a call, or nothing if they are not a JSON object. Models send "" for a tool that takes none. */
export function argumentsOf(call: ToolCall): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(call.arguments.trim() || "{}");
    return isMapping(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
