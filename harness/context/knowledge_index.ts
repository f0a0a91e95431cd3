import { isSummary } from "../agent/messages.ts";
import { split } from "./split.ts";
import type { StrategyFactory } from "./strategy.ts";
import { summariser } from "./summarise.ts";

const FORM =
  "Write the summary as an index, not as prose: one short entry to a line, under the headings Rules, Facts, " +
  "Files, Done and Open. Start each standing instruction with [KEEP]. Entries that already have that mark are kept for " +
  "you, so do not repeat them. To withdraw one, copy it with [DROP] in place of the mark.";
const MARKED = /^[\s\d.*-]*\[(KEEP|DROP)\][\s:*]*(.*\S)/i;

/** As `compact`, but the model writes an index, and code carries its marked entries through every later compaction. */
export const knowledgeIndex: StrategyFactory = (context) => {
  const summarise = summariser(context, {
    prompt: `${context.summaryPrompt}\n\n${FORM}`,
    write(text, replaced) {
      const earlier = replaced.filter(isSummary).flatMap(({ content }) => content.split("\n"));
      const kept = new Map<string, string>();
      for (const line of [...earlier, ...text.split("\n")]) {
        const [, mark, entry] = MARKED.exec(line) ?? [];
        if (mark?.toUpperCase() === "KEEP") kept.set(entry!.toLowerCase(), `[KEEP] ${entry}`);
        else if (mark) kept.delete(entry!.toLowerCase());
      }
      const marked = [...kept.values()];
      // A bounded view comes first. The oldest entries stay, since nothing else still holds them.
      while (
        marked.length > 0 && context.tokens([{ role: "user", content: marked.join("\n") }]) > context.shrinkTo / 2
      ) {
        context.notice("unprotected", marked.pop()!);
      }
      const rest = text.split("\n").filter((line) => !MARKED.test(line));
      return ["Index of the conversation so far:", ...marked, ...rest].join("\n");
    },
  });
  return ({ view }, signal) =>
    context.size(view) > context.budget ? summarise(split(view, context), signal) : undefined;
};
