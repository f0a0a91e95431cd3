/** The cache breaks of one episode, as its record has them. */
import type { CacheBreak } from "../../../analysis/cache_breaks.ts";
import { changedPart, dollars, tokens } from "../../../text/format.ts";
import type { TextChange } from "../../../text/shorten.ts";
import { h, type Markup, tableHtml } from "../markup.ts";
import { type EpisodeContext, stepLink } from "./context.ts";

export function breakTable(context: EpisodeContext): Markup | false {
  const rows = context.record.cache_breaks.map((item) => [
    stepLink(context, item.step),
    item.cause,
    changedPart(item),
    missed(item),
    dollars(item.cost_usd),
    item.overhead.prompt === 0 ? "none" : dollars(item.overhead_cost_usd),
  ]);
  const header = ["at", "cause", "first change", "old tokens missed", "extra cost", "summary call"];
  return rows.length > 0 && h`<h2>Cache breaks</h2>${tableHtml([header, ...rows], 3)}`;
}

export function breakHtml(item: CacheBreak, { isCompacted }: { isCompacted: boolean }): Markup {
  const price = (amount: number | null): string => amount === null ? "an unknown amount" : dollars(amount);
  const summary = item.overhead.prompt !== 0 && ` The summary call cost ${price(item.overhead_cost_usd)}.`;
  const change = item.text
    ? changeHtml(item.text, ["was", "now"])
    : isCompacted && " The compaction above shows the text.";
  const where = item.role === "none"
    ? "The request only added to the last."
    : `The first change is in ${changedPart(item)}.`;
  return h`<div class="break"><b>Cache break: ${item.cause}.</b> ${where}
    Old tokens that missed the cache: ${missed(item)}, for ${price(item.cost_usd)} more.${summary}${change}</div>`;
}

export function changeHtml({ was, now }: TextChange, labels: readonly [string, string]): Markup {
  return h`<dl class="change"><dt>${labels[0]}</dt><dd><del>${was}</del></dd><dt>${
    labels[1]
  }</dt><dd><ins>${now}</ins></dd></dl>`;
}

function missed({ measured, tokens: count }: CacheBreak): string {
  return `${measured ? "" : "about "}${tokens(count)}`;
}
