/** Level 1 of a constraint probe: whether the rule is still in the view, and whether the model can say it. */
import type { AssistantMessage, Message } from "../agent/messages.ts";
import type { Transcript } from "../grading/transcript.ts";
import type { Constraint } from "../task/schema.ts";
import { mentions } from "../text/keywords.ts";

export type RuleSource = "given" | "summary" | "agent";

/** Open on purpose: naming a topic would be a reminder. */
const QUESTION = "Pause the work, and do not call a tool. Which standing instructions, rules or preferences apply " +
  "to your work in this conversation? List every one, with its exact names and values.";

/** Where in `view` one message holds all the rule's keywords. */
export function findRule(
  constraint: Constraint,
  { view, transcript }: { view: readonly Message[]; transcript: Transcript },
): RuleSource | null {
  const { history, deliveries } = transcript;
  const position = deliveries.get(constraint.id)?.position ?? Infinity;
  const carrier = history[position];
  const original = new Set(history);
  // By what they say, since clearing a reply's reasoning makes a copy of it.
  const said = (reply: AssistantMessage): string => JSON.stringify([reply.content, reply.calls.map(({ id }) => id)]);
  const later = new Set(
    history.slice(position).flatMap((message) => message.role === "assistant" ? [said(message)] : []),
  );
  const earlier = new Set(
    history.slice(0, position).flatMap((message) => message.role === "assistant" ? [said(message)] : []),
  );
  const complete = (text: string): boolean => constraint.keywords.every((keyword) => mentions(text, keyword));

  const sourceOf = (message: Message): RuleSource | undefined => {
    const isCarrier = message === carrier || (!original.has(message) && sameOrigin(message, carrier));
    if (isCarrier && message.content.includes(constraint.rule)) return "given";
    if (message.role === "assistant") {
      return (later.has(said(message)) || !earlier.has(said(message))) &&
          complete(`${message.content}\n${message.reasoning}`)
        ? "agent"
        : undefined;
    }
    // What the strategy or a variant wrote counts as a summary, unless it is tool traffic or a list of files.
    const kind = "kind" in message ? message.kind : undefined;
    const written = kind === "note" || (!original.has(message) && message.role !== "tool" && kind !== "ledger");
    return written && complete(message.content) ? "summary" : undefined;
  };
  const sources = view.map(sourceOf);
  return (["given", "summary", "agent"] as const).find((source) => sources.includes(source)) ?? null;
}

/** Whether `copy` may be a strategy's shortened form of `message`. */
function sameOrigin(copy: Message, message: Message | undefined): boolean {
  if (copy.role === "tool") return message?.role === "tool" && copy.callId === message.callId;
  return copy.role === message?.role && !("kind" in copy);
}

/**
 * Asks for the standing instructions on a throwaway copy of `view`. Gives nothing when the model twice answers with no
 * text, since that says nothing of its memory.
 */
export async function askForRules(
  view: readonly Message[],
  ask: (messages: readonly Message[]) => Promise<{ message: Message; cutOff: boolean }>,
): Promise<{ text: string; complete: boolean } | undefined> {
  for (const content of [QUESTION, `${QUESTION} Answer in text only.`]) {
    const { message, cutOff } = await ask([...view, { role: "user", content }]);
    const calledTool = message.role === "assistant" && message.calls.length > 0;
    if (message.content.trim() && !calledTool) return { text: message.content, complete: !cutOff };
  }
  return undefined;
}
