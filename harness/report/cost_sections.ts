/** Which arm costs least, and why. */
import { ratio } from "../math/totals.ts";
import type { ArmSummary, Summary } from "../statistics/summary.ts";
import { changedPart, decimal, dollars, percent, plural, tokens } from "../text/format.ts";
import type { Block } from "./blocks.ts";
import { costMeasure } from "./model_sections.ts";

export function costSection(summary: Summary): Block[] {
  const blocks = [...cheapest(summary), ...compactingBlocks(summary.arms), ...breakBlocks(summary.arms)];
  return blocks.length > 0 ? [{ heading: "Cost and cache breaks" }, ...blocks] : [];
}

function compactingBlocks(arms: readonly ArmSummary[]): Block[] {
  const items = arms.flatMap(compactingInWords);
  if (items.length === 0) return [];
  return [{ items }, {
    text: "These totals are not set against what the shorter requests saved. The arms' costs have both.",
  }];
}

function compactingInWords({ name, compaction_cost: cost, cost_usd, episodes }: ArmSummary): string[] {
  if (!cost) return [];
  const { usage, cost_usd: summaryCost } = cost.summary_calls;
  const extent = `${plural(cost.compactions, "compaction")} in ${plural(episodes, "episode")}`;
  if (cost.cost_usd === null) {
    const summaries = `${tokens(usage.prompt)} tokens in and ${tokens(usage.output)} out for summary calls`;
    const misses = `${tokens(cost.missed_tokens)} that missed the cache`;
    return [`Compacting took ${name} ${summaries}, and ${misses} (${extent}).`];
  }
  const part = cost_usd ? `, ${percent(cost.cost_usd / cost_usd)} of its ${dollars(cost_usd)}` : "";
  return [
    `Compacting cost ${name} ${dollars(cost.cost_usd)} in all${part}: ${dollars(summaryCost)} for summary calls and ` +
    `${dollars(cost.miss_cost_usd)} for cache misses (${extent}).`,
  ];
}

export function breakBlocks(arms: readonly Pick<ArmSummary, "name" | "cache_breaks">[]): Block[] {
  const rows = arms.flatMap(({ name, cache_breaks }) =>
    cache_breaks.map((item) => [
      name,
      item.cause,
      item.role,
      String(item.breaks),
      `${item.measured ? "" : "~"}${tokens(item.missed_tokens)}`,
      dollars(item.miss_cost_usd),
      dollars(item.summary_cost_usd),
      tokens(item.freed_tokens),
      item.break_even_calls === null
        ? item.miss_cost_usd !== null && item.summary_cost_usd !== null ? "never" : "n/a"
        : String(Math.ceil(item.break_even_calls)),
      decimal(item.calls_after),
    ])
  );
  const header = [
    "arm",
    "cause",
    "changed",
    "breaks",
    "missed",
    "miss cost",
    "summary",
    "freed",
    "break-even",
    "calls left",
  ];
  const legend =
    "After the number of breaks come means for one break: old tokens that missed the cache, their extra cost, the summary call's cost, and the " +
    "tokens freed. Break-even is the calls until the freed tokens have paid for both, and calls left are those that did follow. " +
    "Changed is the role of the first message that changed." +
    (rows.some((row) => row[4]!.startsWith("~")) ? " A ~ marks an estimate from the common prefix." : "");
  const items = arms.flatMap(({ name, cache_breaks }) =>
    cache_breaks.flatMap(({ cause, role, example }) => {
      if (!example) return [];
      const place = changedPart({ message: example.message, role });
      return `${name}, ${cause}: ${place} was "${example.was}", and then "${example.now}".`;
    })
  );
  if (rows.length === 0) return [];
  return [{ table: [header, ...rows], labels: 3 }, { text: legend }, ...items.length > 0 ? [{ items }] : []];
}

function cheapest(summary: Summary): Block[] {
  const { arms } = summary;
  const { isInDollars, value: measure, inWords } = costMeasure(summary);
  if (arms.length < 2 || arms.some((arm) => measure(arm) === null)) return [];
  const [best, next] = arms.toSorted((a, b) => measure(a)! - measure(b)!) as [ArmSummary, ArmSummary];
  const figure = (arm: ArmSummary): string => inWords(measure(arm));
  const claim = isInDollars ? "was cheapest" : "used the fewest uncached input tokens (there is no price)";
  const perPass = (arm: ArmSummary): number => arm.pass_rate ? measure(arm)! / arm.pass_rate : Number.MAX_VALUE;
  const cheapestPerPass = arms.toSorted((a, b) => perPass(a) - perPass(b))[0]!;
  const notes = [
    best.episodes > (best.stops.done ?? 0) &&
    `It finished ${
      best.stops.done ? `only ${percent(ratio(best.stops.done, best.episodes))}` : "none"
    } of its episodes, and stopping early is cheap.`,
    cheapestPerPass.passed > 0 && perPass(cheapestPerPass) < perPass(best) &&
    `For each pass, ${cheapestPerPass.name} took least: ${inWords(perPass(cheapestPerPass))}.`,
  ].filter(Boolean);
  if (notes.length === 0 && best.context_budget === null && next.mean_compactions && best.model === next.model) {
    notes.push("At this length, compaction did not pay for itself.");
  }
  const against = figure(best) === figure(next)
    ? `barely less than ${next.name}`
    : `against ${figure(next)} for ${next.name}`;
  return [{ text: [`${best.name} ${claim}: ${figure(best)} an episode, ${against}.`, ...notes].join(" ") }];
}
