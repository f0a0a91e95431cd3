/** Where the money in some logs went. */
import { type Spent, spentOn } from "../../analysis/cost.ts";
import type { LogSummary, SpentBy } from "../../analysis/logs.ts";
import { groupBy, ratio, total } from "../../math/totals.ts";
import { dollars, percent, tokens } from "../../text/format.ts";
import type { Block } from "../blocks.ts";

/** The end of a project's path says most. */
const MAX_NAME = 50;

/** Marked where it leaves out calls with no price. */
export function costInWords({ cost_usd, unpriced_calls }: Pick<Spent, "cost_usd" | "unpriced_calls">): string {
  if (cost_usd === null) return "no price";
  return `${unpriced_calls > 0 ? "at least " : ""}${dollars(cost_usd)}`;
}

/** The rows past `most` are added up. */
export function spendingTable(label: string, rows: SpentBy, most = Infinity): Block {
  const rest = rows.slice(most);
  const shown = rest.length > 1 ? [...rows.slice(0, most), { name: `${rest.length} others`, ...spentOn(rest) }] : rows;
  const cells = shown.map(({ name, ...spent }) => {
    const { prompt, cached, output } = spent.usage;
    const hits = cached === null ? "unknown" : percent(ratio(cached, prompt));
    return [
      name.length > MAX_NAME ? `…${name.slice(-MAX_NAME)}` : name,
      String(spent.calls),
      tokens(prompt),
      tokens(output),
      hits,
      costInWords(spent),
    ];
  });
  return { table: [[label, "calls", "in", "out", "cache hit", "cost"], ...cells] };
}

export function moneySections(summary: LogSummary, { most }: { most: number }): Block[] {
  const { cached, written, fresh, output } = summary.cost_parts;
  const whole = cached + written + fresh + output;
  const share = (part: number): string => percent(part / whole);
  const shares = `Cache reads are ${share(cached)} of the cost, cache writes ${share(written)}, fresh input ${
    share(fresh)
  } and output ${share(output)}. `;
  return [
    { heading: "Where the money went" },
    spendingTable("agent", summary.by_agent),
    spendingTable("model", summary.by_model, most),
    spendingTable("project", summary.by_project, most),
    { text: `${whole > 0 ? shares : ""}These are list prices for the API, which a subscription does not pay.` },
    ...breakSection(summary),
  ];
}

function breakSection({ sessions, by_agent }: LogSummary): Block[] {
  const rows = by_agent.flatMap(({ name, cost_usd: whole }) => {
    const all = sessions.filter(({ format }) => format === name).flatMap(({ cache_breaks }) => cache_breaks);
    const byCause = [...groupBy(all, ({ cause }) => cause)].map(([cause, breaks]) => {
      const costs = breaks.flatMap(({ cost_usd }) => cost_usd ?? []);
      return {
        cause,
        breaks,
        cost_usd: costs.length > 0 ? total(costs) : null,
        unpriced_calls: breaks.length - costs.length,
      };
    });
    return byCause.sort((a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0)).map((row) => {
      const missed = tokens(total(row.breaks.map((item) => item.tokens)));
      return [
        name,
        row.cause,
        String(row.breaks.length),
        missed,
        costInWords(row),
        percent(ratio(row.cost_usd, whole)),
      ];
    });
  });
  if (rows.length === 0) return [];
  return [
    { heading: "Cache breaks" },
    { table: [["agent", "likely cause", "breaks", "missed", "extra cost", "of its cost"], ...rows], labels: 2 },
    {
      text:
        "A break is a call after a compaction, or one that missed more than 1,024 tokens of the prompt before it. Idle: the pause was longer than the cache lasts.",
    },
  ];
}
