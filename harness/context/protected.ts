import { isSummary } from "../agent/messages.ts";
import { BYTES_PER_TOKEN } from "../agent/tokens.ts";
import { pastIn } from "../compaction/past.ts";
import { RESTORED_LIMIT, restoredText } from "../compaction/restored_text.ts";
import { compact } from "./compact.ts";
import type { StrategyFactory } from "./strategy.ts";

/** `compact`, and after each summary the text that `harnesslab protect` gives other agents. */
export const protectedCompact: StrategyFactory = (context) => {
  const summarise = compact(context);
  // A compaction must still free something, so the text takes at most a quarter of the budget.
  const limit = Math.min(RESTORED_LIMIT, context.budget / 4 * BYTES_PER_TOKEN);
  return async (state, signal) => {
    const rewrite = await summarise(state, signal);
    if (!rewrite) return undefined;
    const text = restoredText(pastIn(state.history), { kept: rewrite.view, limit });
    if (!text) return rewrite;
    const view = rewrite.view.map((item) =>
      isSummary(item) ? { ...item, content: `${item.content}\n\n${text}` } : item
    );
    return { ...rewrite, view };
  };
};
