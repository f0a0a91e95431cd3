/** A case is a conversation up to a cut, and what came after it. Those of one conversation are kept together, in order. */
import type { Message } from "../../agent/messages.ts";

/** `logged`: the agent compacted there. `budget`: it never did, so no summary shaped what came next. */
export const CASE_KINDS = ["logged", "budget"] as const;
export type CaseKind = typeof CASE_KINDS[number];

export interface LoggedContext {
  readonly messages: readonly Message[];
  readonly isSummaryHidden: boolean;
}

export interface Case {
  /** Since the cut before. A user's message with no `kind` is just what they typed. */
  readonly messages: readonly Message[];
  /** What the agent really kept. */
  readonly logged?: LoggedContext | undefined;
}

export interface CutConversation {
  /** The format of its log. */
  readonly agent: string;
  /** Instructions whose loss fails an arm. */
  readonly mustKeep: readonly string[];
  readonly cases: readonly Case[];
  /** What followed the last cut. */
  readonly after: readonly Message[];
}

/** How many of the calls after a cut show what the agent needed. */
export const NEXT_CALLS = 20;

export function kindOf({ cases }: CutConversation): CaseKind {
  return cases.every(({ logged }) => logged) ? "logged" : "budget";
}

export function historyAt({ cases }: CutConversation, index: number): Message[] {
  return cases.slice(0, index + 1).flatMap(({ messages }) => messages);
}

export function futureAt({ cases, after }: CutConversation, index: number): Message[] {
  return [...cases.slice(index + 1).flatMap(({ messages }) => messages), ...after];
}

export function mapMessages(conversation: CutConversation, change: (message: Message) => Message): CutConversation {
  const cases = conversation.cases.map(({ messages, logged }) => ({
    messages: messages.map(change),
    logged: logged && { ...logged, messages: logged.messages.map(change) },
  }));
  return { ...conversation, cases, after: conversation.after.map(change) };
}
