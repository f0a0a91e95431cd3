import type { Message } from "../agent/messages.ts";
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

const PREFACE = "Summary of the conversation so far:\n\n";

/**
 * Makes a function that replaces the older part of a view with the model's summary, or returns nothing if it should
 * not or cannot. After two refused summaries it waits for the view to grow, so that it does not pay for two more at every step.
 */
export function summariser(
  context: StrategyContext,
): (parts: Split, signal: AbortSignal) => Promise<Rewrite | undefined> {
  let waitUntil = 0;
  return async ({ head, older, latest, current }, signal) => {
    const replaced = older.filter((message) => !current.includes(message));
    const fresh = replaced.filter((message) => message.role !== "user" || message.kind !== "summary");
    const size = context.size([...head, ...older, ...latest]);
    if (context.tokens(fresh) < minimumGain(context) || size < waitUntil) return undefined;

    let prompt = context.summaryPrompt;
    for (let attempt = 0; attempt < 2; attempt++) {
      const reply = await context.ask([...head, ...older, { role: "user", content: prompt }], signal);
      const summary: Message = { role: "user", kind: "summary", content: PREFACE + reply.message.content.trim() };
      const fault = faultOf(reply, { prompt, shorter: context.tokens([summary]) < context.tokens(replaced) });
      if (!fault) {
        waitUntil = 0;
        return { cause: "summary", view: [...head, summary, ...current, ...latest] };
      }
      context.notice("summary_refused", fault);
      prompt = `${context.summaryPrompt}\n\nAn earlier attempt ${fault}. Reply with a short summary, as text only.`;
    }
    context.notice("compaction_failed", "went on without compacting");
    waitUntil = size + context.budget / 2;
    return undefined;
  };
}

function faultOf(
  { message, cutOff }: Reply,
  { prompt, shorter }: { prompt: string; shorter: boolean },
): string | undefined {
  if (message.calls.length > 0) return "called a tool";
  if (message.content.trim() === "") return "was empty";
  if (cutOff) return "was cut off";
  const lines = message.content.split("\n").map((line) => line.replace(/^[\s\d.*-]+/, "").trim()).filter(Boolean);
  if (lines.every((line) => prompt.includes(line))) return "only repeated the request";
  return shorter ? undefined : "was no shorter than the conversation";
}
