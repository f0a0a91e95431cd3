import { isSummary, type Message } from "../agent/messages.ts";
import type { Reply, Rewrite } from "../agent/seams.ts";
import { minimumGain, type Split } from "./split.ts";
import type { StrategyContext } from "./strategy.ts";

/** In prose, because small models copy a numbered list back in place of filling it in. */
export const SUMMARY_PROMPT =
  "Stop working for a moment. The conversation above is about to be replaced by your summary, " +
  "and you will carry on from that summary alone. So keep every standing instruction, rule or preference given so far, by " +
  "the user or in a notice, with its exact names and values, whether or not it has come up yet. Also say what was asked " +
  "for, what is finished and what is left, which files were read or changed, and the facts from them that the remaining " +
  "work needs. Use plain text, at most 400 words, and no tool.\n\nNow summarise what has happened so far.";

/** How a summary is asked for, and how it is written into the view. */
export interface SummaryStyle {
  readonly prompt: string;
  /** `replaced` are the messages whose place it takes. */
  write(text: string, replaced: readonly Message[]): string;
}

/**
 * Makes a function that replaces the older part of a view with the model's summary, or returns nothing if it should
 * not or cannot. After two refused summaries it waits for the view to grow, so that it does not pay for two more at every step.
 */
export function summariser(
  context: StrategyContext,
  style: SummaryStyle = {
    prompt: context.summaryPrompt,
    write: (text) => `Summary of the conversation so far:\n\n${text}`,
  },
): (parts: Split, signal: AbortSignal) => Promise<Rewrite | undefined> {
  let waitUntil = 0;
  let opening: Message | undefined;
  return async ({ head, older, latest, current }, signal) => {
    if (head[0] !== opening) waitUntil = 0;
    opening = head[0];
    const replaced = older.filter((message) => !current.includes(message));
    const fresh = replaced.filter((message) => !isSummary(message));
    const size = context.size([...head, ...older, ...latest]);
    if (context.tokens(fresh) < minimumGain(context) || size < waitUntil) return undefined;

    const summary = await summaryOf(replaced, { context, style, shown: [...head, ...older], signal });
    waitUntil = summary ? 0 : size + context.budget / 2;
    if (!summary) context.notice("compaction_failed", "went on without compacting");
    return summary && { cause: "summary", view: [...head, summary, ...current, ...latest] };
  };
}

/** A message that is shorter than `replaced`, in at most two tries. The model reads `shown`. */
export async function summaryOf(
  replaced: readonly Message[],
  { context, style, shown, signal }: {
    context: StrategyContext;
    style: SummaryStyle;
    shown: readonly Message[];
    signal: AbortSignal;
  },
): Promise<Message | undefined> {
  let { prompt } = style;
  for (let attempt = 0; attempt < 2; attempt++) {
    const reply = await context.ask([...shown, { role: "user", content: prompt }], signal);
    const summary: Message = {
      role: "user",
      kind: "summary",
      content: style.write(reply.message.content.trim(), replaced),
    };
    const fault = faultOf(reply, { prompt, shorter: context.tokens([summary]) < context.tokens(replaced) });
    if (!fault) return summary;
    context.notice("summary_refused", fault);
    prompt = `${style.prompt}\n\nAn earlier attempt ${fault}. Reply with a short summary, as text only.`;
  }
  return undefined;
}

function faultOf(
  { message, cutOff, refused }: Reply,
  { prompt, shorter }: { prompt: string; shorter: boolean },
): string | undefined {
  if (refused) return "was declined";
  if (message.calls.length > 0) return "called a tool";
  if (message.content.trim() === "") return "was empty";
  if (cutOff) return "was cut off";
  const lines = message.content.split("\n").map((line) => line.replace(/^[\s\d.*-]+/, "").trim()).filter(Boolean);
  if (lines.every((line) => prompt.includes(line))) return "only repeated the request";
  return shorter ? undefined : "was no shorter than the conversation";
}
