/** What one episode took, from its record. */
import { chargesFor } from "../../../analysis/cost.ts";
import { ratio, total } from "../../../math/totals.ts";
import type { EpisodeRecord } from "../../../results/record.ts";
import { decimal, dollars, percent, tokens } from "../../../text/format.ts";
import { tilesHtml } from "../layout.ts";
import { h, type Markup, note, tableHtml } from "../markup.ts";

export function totalsOf(record: EpisodeRecord): [label: string, figure: string][] {
  const { usage, cache_breaks: breaks, timing } = record;
  const about = (figure: string, value: number | null): string =>
    usage.estimated && value !== null ? `about ${figure}` : figure;
  const breakCost = total(breaks.map(({ cost_usd }) => cost_usd));
  const estimate = breaks.every(({ measured }) => measured) ? "" : "about ";
  const hasBreakCost = breaks.length > 0 && breakCost !== null;
  return [
    ["cost", about(dollars(record.cost_usd), record.cost_usd)],
    ["steps", String(record.steps)],
    ["tokens in", about(tokens(usage.prompt), usage.prompt)],
    ["cache hits", percent(ratio(usage.cached, usage.prompt))],
    ["tokens out", about(tokens(usage.output), usage.output)],
    ["compactions", String(record.compactions)],
    ["cache breaks", `${breaks.length}${hasBreakCost ? ` (${estimate}${dollars(breakCost)})` : ""}`],
    [timing.resumed ? "time since resumed" : "time", `${decimal(timing.seconds)} s`],
  ];
}

export function totalsHtml(record: EpisodeRecord): Markup {
  const charges = chargesFor("arm", record.charges);
  const rows = charges.map(({ model, usage, cost_usd }) => [
    model,
    ...[usage.prompt, usage.cached, usage.output].map(tokens),
    dollars(cost_usd),
  ]);
  const sentences = [
    record.simulated && "Simulated.",
    charges.length === 1 && `Model: ${charges[0]!.model}.`,
    record.probe_usage.prompt !== 0 &&
    `Probes and judges are not counted here. They cost ${
      record.probe_cost_usd === null ? "an unknown amount" : dollars(record.probe_cost_usd)
    }.`,
  ];
  return h`${tilesHtml(totalsOf(record))}${
    rows.length > 1 && tableHtml([["model", "in", "cached", "out", "cost"], ...rows])
  }${note(sentences.filter(Boolean).join(" "))}`;
}
