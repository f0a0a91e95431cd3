import type { Message } from "./messages.ts";
import type { Reply, Rewrite, Stop } from "./seams.ts";

/** Everything that an agent tells the outside. */
export type AgentEvent =
  /** Appended to the history and the view. */
  | { readonly type: "message"; readonly message: Message }
  /** The strategy replaced the view. */
  | ({ readonly type: "rewrite" } & Rewrite)
  /** A new conversation begins, with an empty view. */
  | { readonly type: "conversation" }
  /** From the next request on, the model is shown these tools, which are `freed` tokens fewer than all of them. */
  | { readonly type: "offer"; readonly tools: readonly string[]; readonly freed: number }
  /** The view as it now stands goes to the model. */
  | { readonly type: "request" }
  /** A piece of the reply, as it streams. */
  | { readonly type: "delta"; readonly channel: "text" | "reasoning"; readonly text: string }
  /** A finished model call of any purpose. `estimated` is our own count of its prompt, `hash` its identity. */
  | {
    readonly type: "call";
    readonly purpose: string;
    readonly hash: string;
    readonly estimated: number;
    readonly reply: Reply;
  }
  /** Something that the report counts, such as a refused summary. */
  | { readonly type: "notice"; readonly kind: string; readonly detail: string }
  | ({ readonly type: "turn_end" } & TurnEnd);

export interface TurnEnd {
  readonly stop: Stop;
  readonly detail?: string;
}

export type Emit = (event: AgentEvent) => void;
