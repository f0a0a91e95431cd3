/** The lines of a trace: the loop's events, and what a runner or a task adds to them. */
import type { AgentEvent } from "../agent/events.ts";
import type { Message, ToolCall } from "../agent/messages.ts";
import type { ToolSpec } from "../agent/seams.ts";
import type { CommandTools } from "../agent/tool_uses.ts";
import type { ModelId, PriceList } from "../models/endpoint.ts";
import type { Touch } from "../sandbox/touches.ts";
import type { FileChange } from "../sandbox/workspace.ts";
import type { FinalFiles } from "./trajectory.ts";

export interface TraceHeader {
  readonly type: "episode";
  readonly version: 1;
  readonly task: string;
  readonly arm: string;
  readonly run: number;
  readonly nonce: string;
  readonly simulated: boolean;
  /** The trace of an attempt that ended in error, whose calls this one starts with. */
  readonly continues?: string;
}

export type CallEvent = Extract<AgentEvent, { type: "call" }> & {
  /** Format version 1 lacks it, and has one model. */
  readonly model?: ModelId;
  /** An agent's call needs neither: its input is the view, and its tools are the last offer. */
  readonly input?: readonly Message[];
  readonly tools?: readonly ToolSpec[];
  /** When it ended, in milliseconds since 1970. Only `record` writes it. */
  readonly at?: number;
};

export type HistoryEvent = Extract<AgentEvent, { type: "message" }> & {
  /** On a result whose call reached its tool. It has the call only if a hook changed it. */
  readonly ran?: { readonly ok: boolean; readonly call?: ToolCall };
};

export type TraceEvent =
  | Exclude<AgentEvent, { type: "delta" | "call" | "message" }>
  | TraceHeader
  | CallEvent
  | HistoryEvent
  | { readonly type: "models"; readonly models: PriceList }
  /** Every tool that the agent has. */
  | { readonly type: "tools"; readonly tools: readonly ToolSpec[] }
  | { readonly type: "command_tools"; readonly tools: CommandTools }
  /** The next message carries this rule. `text` finds it in the requests of an external agent. */
  | { readonly type: "rule"; readonly id: string; readonly text?: string }
  /** An external agent is given a turn, and what it then printed. */
  | { readonly type: "prompt"; readonly text: string }
  | { readonly type: "output"; readonly stdout: string; readonly stderr: string }
  /** What the call whose result comes next did to the workspace. Format version 1 has only `paths`. */
  | {
    readonly type: "files";
    readonly paths: readonly string[];
    readonly changes?: readonly FileChange[];
    readonly touches?: readonly Touch[];
  }
  /** The last call's reply answers the recall question on the input of this step. */
  | { readonly type: "recall"; readonly step: number }
  | ({ readonly type: "diff" } & FinalFiles)
  /** In a conversation of `agent`: what happened to the user's files. `chat/file_log.ts` has the fields. */
  | { readonly type: "folder"; readonly [field: string]: unknown };

/** What a runner emits. The pieces of a streaming reply are for the screen, and are not stored. */
export type RunnerEvent = TraceEvent | Extract<AgentEvent, { type: "delta" }>;

/** The purpose of an external agent's call. Its role can be told only from the calls around it. */
export const EXTERNAL = "external";

export function headerOf(events: readonly TraceEvent[]): TraceHeader | undefined {
  return events.find((event) => event.type === "episode");
}

/** Whether this is a call with a reply that the episode used. */
export function isFinishedCall(event: TraceEvent): boolean {
  return event.type === "call" && event.purpose !== "failed" && event.purpose !== "abandoned";
}
