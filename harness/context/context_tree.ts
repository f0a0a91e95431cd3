import { z } from "zod";
import { callAsText, callsIn, isSummary, type Message } from "../agent/messages.ts";
import { Refusal } from "../sandbox/workspace.ts";
import { defineTool } from "../tools/tool.ts";
import { split } from "./split.ts";
import type { StrategyFactory } from "./strategy.ts";
import { summariser, summaryOf, type SummaryStyle } from "./summarise.ts";

/** More summaries than this in the view are summarised in their turn. */
const FAN_OUT = 3;
const PAGE = 4000;
const parameters = { part: z.int().min(1), page: z.int().min(1).optional() };

/** Each compaction summarises only what is new, old summaries are summarised again, and the agent can open any of them. */
export const contextTree: StrategyFactory = (context) => {
  /** What each part replaced: messages, or other parts. */
  let parts: (readonly Message[])[] = [];
  let opening: Message | undefined;
  const style = (scope: string): SummaryStyle => ({
    prompt: `${context.summaryPrompt}\n\n${scope}`,
    write: (text) => `Summary, part ${parts.length + 1}. open_context shows what it replaced.\n\n${text}`,
  });
  const summarise = summariser(
    context,
    style("The parts that are already summarised stay, so cover only what follows them."),
  );

  context.addTool(defineTool({
    name: "open_context",
    description: "Show what a summarised part of this conversation replaced.",
    parameters,
    readOnly: true,
    run({ part, page = 1 }) {
      const text = parts[part - 1]?.map(asText).join("\n\n");
      if (!text) throw new Refusal(`There is no part ${part}. There are ${parts.length} so far.`);
      const pages = Math.ceil(text.length / PAGE);
      if (page > pages) throw new Refusal(`Part ${part} has only ${pages} pages.`);
      return `Part ${part}, page ${page} of ${pages}:\n${text.slice((page - 1) * PAGE, page * PAGE)}`;
    },
  }));

  return async ({ history, view }, signal) => {
    // One conversation cannot open another's.
    if (history[0] !== opening) [opening, parts] = [history[0], []];
    if (context.size(view) <= context.budget) return undefined;
    const { head, older, current, latest } = split(view, context);
    const tops = older.filter(isSummary);
    const fresh = older.filter((message) => !isSummary(message));
    const rewrite = await summarise({ head: [...head, ...tops], older: fresh, current, latest }, signal);
    if (!rewrite) return undefined;
    parts.push(fresh.filter((message) => !current.includes(message)));

    const all = rewrite.view.filter(isSummary);
    if (all.length < 2 || (all.length <= FAN_OUT && context.tokens(all) <= context.shrinkTo / 2)) return rewrite;
    const merging = style("Your summary replaces all the parts above.");
    const top = await summaryOf(all, { context, style: merging, shown: [...head, ...all], signal });
    if (!top) return rewrite;
    parts.push(all);
    return { cause: "summary", view: [...head, top, ...current, ...latest] };
  };
};

function asText(message: Message): string {
  return [`${message.role}: ${message.content}`, ...callsIn([message]).map(callAsText)].join("\n");
}
