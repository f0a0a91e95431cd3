/** What happened in one conversation or episode, whatever its source. Every analysis reads this, and nothing else. */
import type { Message, ToolCall } from "../agent/messages.ts";
import type { Reply, ToolSpec } from "../agent/seams.ts";
import type { CommandTools } from "../agent/tool_uses.ts";
import type { ModelId, PriceList } from "../models/endpoint.ts";
import type { Touch } from "../sandbox/touches.ts";
import type { FileChange } from "../sandbox/workspace.ts";

/** Names an item by its content, or in a log by its place. */
export type Hash = string;

export type Item = Message | ToolSpec;

/**
 * - `agent`: a step of the work.
 * - `summary`: a context strategy's call.
 * - `side`: a variant's or a plugin's call, or an external agent's, such as for a title.
 * - `subagent`: a step of an agent that the agent started.
 * - `probe`, `judge`: a call that measures the episode.
 * - `failed`: a try that the server took and did not finish.
 * - `abandoned`: paid for before a resume, and not made again after it.
 */
export type Role = "agent" | "summary" | "side" | "subagent" | "probe" | "judge" | "failed" | "abandoned";

export type LoggedChange = "restart" | "thinking changed" | "tools loaded" | "edit";

export interface Call {
  readonly role: Role;
  /** The role, or for a side call what it was for, such as a variant's name. */
  readonly purpose: string;
  readonly model: ModelId;
  /** Calls of one thread share a context. A new conversation is another thread. */
  readonly thread: string;
  /** Counts from 1. */
  readonly turn: number;
  /** The length of the history when the call was made. */
  readonly position: number;
  /** What a call that is no step was sent, if the source holds that. A step was sent its thread's `context`. */
  readonly input: readonly Hash[] | null;
  readonly context: Context;
  readonly tools: readonly Hash[] | null;
  /** `null` for a request that got no reply, and for a step that a fork took from another episode. */
  reply: Reply | null;
  /** The reply as it joined the history. Under ReAct, only this has the tool calls. */
  output?: Hash;
  /** Our own count of the prompt, which scales our counts of its parts to the provider's. */
  estimatedTokens?: number;
  /** Set if the reply answers the recall question on the input of this step. */
  recallAt?: number;
  /** The size of the tools that the agent has and was not shown. */
  readonly hiddenToolTokens?: number | undefined;
  /** Milliseconds since 1970. */
  readonly at?: number | undefined;
  /** Why the cache was missed, by the provider's own word. */
  readonly missReason?: string | undefined;
  /** What a log shows to have changed since the last step, besides the messages. */
  readonly loggedChange?: LoggedChange | undefined;
  /** A log shows that the reply had reasoning, even if it lacks the text. */
  readonly hasReasoned?: boolean;
  /** Another log has this call too, and it counts there. */
  isCopy?: boolean;
}

/** The messages of a thread at one moment: the first `length` of `hashes`. That list only grows, so calls share it. */
export interface Context {
  readonly hashes: readonly Hash[];
  readonly length: number;
}

/** A point in a conversation: the length of the history, and the number of rewrites, at that time. */
export interface Moment {
  readonly position: number;
  readonly rewrites: number;
}

/** A change of a thread's context that did more than add to it. */
export interface Rewrite {
  readonly thread: string;
  /** The length of the history, and the number of calls, at that time. */
  readonly position: number;
  readonly calls: number;
  readonly before: readonly Hash[];
  readonly after: readonly Hash[];
  /** Such as "summary", "clear" or "system prompt". With "rewind", the user went back to an earlier message. */
  readonly cause: string;
  /** Where a rewind went back to. */
  readonly backTo?: Moment;
  /** It took work out of the context. A changed system prompt or clock does not. */
  readonly isCompaction: boolean;
  readonly at?: number | undefined;
  /** The size of `before`, by the agent's own count. */
  readonly tokensBefore?: number | undefined;
  /** The summary is encrypted, or the source lacks it. */
  readonly isSummaryHidden?: boolean;
  /** Another log has it too, and it counts there. */
  isCopy?: boolean;
}

export interface HistoryEntry {
  readonly item: Hash;
  readonly thread: string;
}

export interface Turn {
  /** Where the user's message stands in the history. */
  readonly position: number;
  /** What the user typed. The message may also hold what the agent added to that. */
  readonly text: string;
  /** The agent's final message. Missing if the turn did not finish. */
  answer?: string;
  /** The end of what an external agent printed. */
  printed?: { readonly stdout: string; readonly stderr: string };
}

/** The message at `position` of the history carried this rule, or would have if the arm had not withheld it. */
export interface Delivery {
  readonly rule: string;
  readonly position: number;
}

/** A tool call that reached its tool, as the hooks left it. One that a guard blocked is none. */
export interface ToolRun {
  readonly turn: number;
  readonly call: ToolCall;
  readonly ok: boolean;
}

/** Something that the report counts, such as a refused summary. */
export interface Notice {
  readonly kind: string;
  readonly detail: string;
  /** The length of the history, and the number of calls, at that time. */
  readonly position: number;
  readonly calls: number;
}

export interface FinalFiles {
  /** A diff against the starting files, for reading. */
  readonly patch: string;
  /** The paths that differ from the start. Format version 1 lacks them. */
  readonly changes?: readonly FileChange[];
  /** What the workspace held too much of, if `changes` is therefore not all of it. */
  readonly over_limit?: string;
}

export interface Trajectory {
  readonly items: ReadonlyMap<Hash, Item>;
  readonly models: PriceList;
  readonly calls: readonly Call[];
  /** Every message that the user, the agent or a tool added. A summary is only in `rewrites`. */
  readonly history: readonly HistoryEntry[];
  readonly turns: readonly Turn[];
  readonly rewrites: readonly Rewrite[];
  /** `step` counts the agent's calls from 1, and names the one whose tool calls did it. */
  readonly changes: readonly (FileChange & { readonly step: number })[];
  readonly touches: readonly (Touch & { readonly step: number })[];
  readonly deliveries: readonly Delivery[];
  readonly toolRuns: readonly ToolRun[];
  readonly notices: readonly Notice[];
  readonly finalFiles: FinalFiles | undefined;
  /** The agent's source shows that it sends its messages as its log has them. */
  readonly sendsAsLogged?: boolean;
  /** The external agent's tools that its config says run commands. */
  readonly commandTools?: CommandTools | undefined;
}

export function messageAt({ items }: Trajectory, hash: Hash): Message {
  return items.get(hash) as Message;
}

export function messagesOf(trajectory: Trajectory, hashes: readonly Hash[]): Message[] {
  return hashes.map((hash) => messageAt(trajectory, hash));
}

export function historyOf(trajectory: Trajectory): Message[] {
  return trajectory.history.map(({ item }) => messageAt(trajectory, item));
}

export function offeredTools({ items }: Trajectory): ToolSpec[] {
  return [...items.values()].filter((item): item is ToolSpec => !("role" in item));
}

/** Whether the agent was a program of its own, and not our loop. */
export function ranExternally({ turns }: Trajectory): boolean {
  return turns.some(({ printed }) => printed);
}

/** The final message of each turn that the agent finished. */
export function answersOf({ turns }: Trajectory): string[] {
  return turns.flatMap(({ answer }) => answer ?? []);
}

export function hashesIn({ hashes, length }: Context): Hash[] {
  return hashes.slice(0, length);
}

/** Those of `wanted` that `list` lacks. */
export function missingFrom(list: readonly Hash[], wanted: readonly Hash[]): Hash[] {
  const present = new Set(list);
  return wanted.filter((hash) => !present.has(hash));
}

/** `null` is a list that is not known. */
export function isSameList(a: readonly Hash[] | null, b: readonly Hash[] | null): boolean {
  if (a === b) return true;
  return a !== null && b !== null && a.length === b.length && a.every((hash, index) => hash === b[index]);
}

export function isSubagentThread(thread: string): boolean {
  return thread.startsWith("subagent");
}
