/** Level 1 of a constraint probe: whether the rule is still in the view, and whether the model can say it. */
import { type Message, messageKey } from "../agent/messages.ts";
import type { Constraint } from "../task/schema.ts";
import { type Hash, historyOf, messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import { statesRule } from "./presence.ts";

export type RuleSource = "given" | "summary" | "agent";

export type RuleText = Pick<Constraint, "id" | "rule" | "keywords">;

/** Makes a function that says where in an input one message holds all the rule's keywords. */
export function ruleFinder(
  constraint: RuleText & { readonly given: Pick<Constraint["given"], "in"> },
  trajectory: Trajectory,
): (input: readonly Hash[]) => RuleSource | null {
  const delivered = trajectory.deliveries.find(({ rule }) => rule === constraint.id)?.position ?? Infinity;
  const position = constraint.given.in === "file" ? 0 : delivered;
  const history = historyOf(trajectory);
  const carrier = history[position];
  const inHistory = new Set(history);
  const saidBefore = repliesIn(history.slice(0, position));
  const saidAfter = repliesIn(history.slice(position));

  const sourceOf = (message: Message): RuleSource | undefined => {
    const isCarrier = message === carrier || (!inHistory.has(message) && sameOrigin(message, carrier));
    // An agent that cannot resume is given its standing instructions again with each turn.
    const isRepeated = constraint.given.in === "system" && message.role === "user" && inHistory.has(message) &&
      !message.kind;
    // An agent may get a file in its system prompt, as a message, or by reading it.
    const showsFile = constraint.given.in === "file" && message.role !== "assistant" &&
      (message.role === "system" || inHistory.has(message));
    if ((isCarrier || isRepeated || showsFile) && message.content.includes(constraint.rule)) return "given";
    if (message.role === "assistant") {
      const isOlderThanRule = saidBefore.has(messageKey(message)) && !saidAfter.has(messageKey(message));
      return !isOlderThanRule && statesRule(`${message.content}\n${message.reasoning}`, constraint)
        ? "agent"
        : undefined;
    }
    // What the strategy or a variant wrote counts as a summary, unless it is tool traffic or a list of files.
    const kind = "kind" in message ? message.kind : undefined;
    const isSummary = kind === "note" || (!inHistory.has(message) && message.role !== "tool" && kind !== "ledger");
    return isSummary && statesRule(message.content, constraint) ? "summary" : undefined;
  };
  return (input) => {
    const sources = messagesOf(trajectory, input).map(sourceOf);
    return (["given", "summary", "agent"] as const).find((source) => sources.includes(source)) ?? null;
  };
}

/** `null` if the question was not asked at that step, or the answer was cut off before it named the rule. */
export function isRecalled(
  constraint: Constraint,
  { trajectory, step }: { trajectory: Trajectory; step: number | null },
): boolean | null {
  const reply = trajectory.calls.find(({ recallAt }) => recallAt === step)?.reply;
  if (!reply) return null;
  if (statesRule(reply.message.content, constraint)) return true;
  return reply.cutOff ? null : false;
}

function repliesIn(messages: readonly Message[]): Set<string> {
  return new Set(messages.filter((message) => message.role === "assistant").map(messageKey));
}

/** Whether `copy` may be a strategy's shortened form of `message`. */
function sameOrigin(copy: Message, message: Message | undefined): boolean {
  if (copy.role === "tool") return message?.role === "tool" && copy.callId === message.callId;
  return copy.role === message?.role && !("kind" in copy);
}
