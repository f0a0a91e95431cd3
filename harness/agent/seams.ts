/** The four things that the loop is given: a model, a context strategy, tools and hooks. */
import type { AssistantMessage, Message, ToolCall } from "./messages.ts";

/** Why a turn ended. */
export type Stop =
  | "done"
  | "max_steps"
  | "overflow"
  | "format_error"
  | "refusal"
  | "strategy_error"
  | "plugin_error"
  /** An external agent exited with a fault, or did not end in time. */
  | "agent_error"
  | "timeout"
  | "provider_error"
  | "machine_error"
  | "cancelled";

/** Thrown from any seam to end the turn for a named reason. */
export class TurnStopped extends Error {
  constructor(readonly stop: Stop, message: string) {
    super(message);
  }
}

/** Token counts as the provider reported them: `null` is "not reported", never 0. */
export interface TokenCounts {
  /** All input, `cached` and `written` included. */
  readonly prompt: number | null;
  readonly cached: number | null;
  /** Input stored in the cache, where the provider bills for that. */
  readonly written?: number;
  /** The part of `written` that is kept for an hour, which costs more. */
  readonly written_1h?: number;
  /** The part of `prompt` that went to an embedding model. */
  readonly embedded?: number;
  /** All output, reasoning included. */
  readonly output: number | null;
}

export interface Usage extends TokenCounts {
  /** The part that comes from calls with a prompt so long that higher prices apply. */
  readonly long?: TokenCounts;
  /** Dollars, where the provider says what it charged. */
  readonly billed?: number;
  /** A try failed before the provider gave its counts, so a part of this is our estimate. */
  readonly estimated?: boolean;
}

/** What has come of a reply so far. */
export interface Progress {
  readonly usage: Usage;
  /** By our estimate. */
  readonly outputTokens: number;
}

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface ModelRequest {
  /** What the call is for, such as "agent", "summary" or "probe". For accounting: it is never sent. */
  readonly purpose: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
  readonly maxOutput?: number;
  /** The reply may end before any of these. Not every backend takes them. */
  readonly stop?: readonly string[];
  /** Asks this embedding model, in place of a reply, for a JSON list: how like the last message each other one is. */
  readonly embedding?: string;
  readonly signal: AbortSignal;
  /** Aborts when nobody wants the reply any more. A request that still waits for a spending limit is then not sent. */
  readonly abandoned?: AbortSignal;
  /** The server sends nothing until the reply is whole, so it cannot be stopped part of the way. */
  readonly isUnstreamed?: boolean;
  readonly onDelta?: (channel: "text" | "reasoning", text: string) => void;
  /** Called once the server has taken the request, so that a try that then fails is counted. A throw ends the call. */
  readonly onProgress?: (progress: Progress) => void;
}

/** Work that the provider did inside a reply and bills apart from it, such as an advisor's call or its own compaction. */
export interface ExtraCall {
  readonly purpose: string;
  /** The provider's name for it, if it is not the reply's own. */
  readonly model?: string;
  readonly usage: Usage;
}

export interface Reply {
  readonly message: AssistantMessage;
  /** Whether the output limit or a filter ended the reply before the model did. */
  readonly cutOff: boolean;
  /** The model or the provider's filter declined to answer. `cutOff` is then set too. */
  readonly refused?: boolean;
  readonly usage: Usage;
  readonly extraCalls?: readonly ExtraCall[];
  readonly firstTokenMs: number;
  readonly totalMs: number;
  /** The model and build that answered, as the provider names them. */
  readonly servedBy: string;
}

/** Answers one request, or throws `TurnStopped`. */
export type Model = (request: ModelRequest) => Promise<Reply>;

export interface Conversation {
  /** Everything that happened. Only ever appended to. */
  readonly history: Message[];
  /** What the model is sent: the last rewrite, and every message since. */
  view: readonly Message[];
}

export interface Rewrite {
  readonly view: readonly Message[];
  /** One word for the report, such as "summary" or "clear". */
  readonly cause: string;
}

/** Runs before each request. Returns a new view, or nothing to send the view as it is. */
export type Strategy = (
  conversation: { readonly history: readonly Message[]; readonly view: readonly Message[] },
  signal: AbortSignal,
) => Rewrite | undefined | Promise<Rewrite | undefined>;

export interface ToolResult {
  readonly ok: boolean;
  readonly content: string;
}

export interface Tool extends ToolSpec {
  /** Read-only calls that stand next to each other in a reply run at the same time. */
  readonly readOnly: boolean;
  /** What it does may not be undone. */
  readonly destructive?: boolean;
  /** The MCP server that it comes from. */
  readonly server?: string;
  /** What the model got wrong is a result with `ok: false`. A throw is a failure of the machine. */
  run(call: ToolCall, signal: AbortSignal): Promise<ToolResult>;
}

/** What a request has besides the view. */
export interface Offer {
  readonly tools: readonly Tool[];
  /** Join the conversation, as messages of the harness's. */
  readonly notes: readonly string[];
}

export interface Hook {
  /** May choose among the tools, or add a note. A tool that is not offered still runs if the model calls it. */
  beforeRequest?(offer: Offer, conversation: Conversation, signal: AbortSignal): Offer | Promise<Offer>;
  /** May change a call, or give a result in place of running it. The history keeps the call as the model wrote it. */
  beforeTool?(
    call: ToolCall,
    conversation: Conversation,
    signal: AbortSignal,
  ): ToolCall | ToolResult | Promise<ToolCall | ToolResult>;
  /** May change a result. Results come in the order of their calls. */
  afterTool?(result: ToolResult, call: ToolCall, signal: AbortSignal): ToolResult | Promise<ToolResult>;
  /** Sees a reply that has no calls. Text that it returns is sent to the model, and the turn goes on. */
  beforeFinish?(
    reply: Reply,
    conversation: Conversation,
    signal: AbortSignal,
  ): string | undefined | Promise<string | undefined>;
}
