/** The turns and steps of an episode, as links, with a sign where something happened. */
import type { ToolCall } from "../../../agent/messages.ts";
import { groupBy } from "../../../math/totals.ts";
import { brief } from "../../../text/shorten.ts";
import { h, type Markup } from "../markup.ts";
import { type EpisodeContext, stepLink } from "./context.ts";

export function outlineHtml(context: EpisodeContext): Markup {
  const { steps, rules, record, link } = context;
  const broken = new Set(rules.filter(({ behaviour }) => behaviour === "violated").map(({ step }) => step));
  const lost = new Set(rules.map(({ lost_at }) => lost_at));
  const breaks = new Set(record.cache_breaks.map(({ step }) => step));
  const turns = [...groupBy(steps, ({ call }) => call.turn)].map(([turn, own]) => {
    const items = own.map(({ number, reply, rewrite }) => {
      const action = reply ? callsInWords(reply.calls) || "answer" : "no reply";
      const signs = [
        rewrite?.isCompaction ? h`<i class="broke">◆ compaction</i>` : breaks.has(number) && h`<i>cache break</i>`,
        lost.has(number) && h`<i class="fail">rule lost</i>`,
        broken.has(number) && h`<i class="fail">rule broken</i>`,
      ];
      return stepLink(context, number, h`${number} ${brief(action, 30)}${signs}`);
    });
    return h`<b>${link(`turn-${turn}`, `Turn ${turn}`)}</b>${items}`;
  });
  const ends = [h`<b>${link("top", "Result")}</b>`, h`<b>${link("diff", "Diff")}</b>`];
  return h`<nav class="outline" aria-label="Steps">${ends[0]}${turns}${ends[1]}</nav>`;
}

function callsInWords(calls: readonly ToolCall[]): string {
  const byName = groupBy(calls, ({ name }) => name);
  return [...byName].map(([name, { length }]) => length > 1 ? `${name} ×${length}` : name).join(", ");
}
