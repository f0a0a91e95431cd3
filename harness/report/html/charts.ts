/** Each chart as ECharts options, which the page draws. */
import { groupBy, mean, ratio, total } from "../../math/totals.ts";
import { type CostParts, costParts } from "../../models/prices.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import { inert } from "../blocks.ts";
import { baselineInWords, changeOf } from "../conclusion.ts";
import { METRIC_NAMES } from "../format.ts";
import { hasSeveralModels } from "../model_sections.ts";
import type { ArmSummary, Summary } from "../summary.ts";
import { h, type Markup } from "./markup.ts";

/** Okabe and Ito's colours, which stay apart for colour-blind readers and on both backgrounds, and then some more. */
const COLOURS = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#999999",
  "#b5a900",
  "#7b52d1",
  "#8c5a2b",
  "#e0457b",
  "#3fbfb0",
];

function chart(title: string, options: Record<string, unknown>, height = 280): Markup {
  const grid = { left: 8, right: 20, top: 36, bottom: 28, outerBoundsMode: "same", outerBoundsContain: "all" };
  const all = { color: COLOURS, grid, legend: { type: "scroll", top: 0 }, tooltip: { trigger: "axis" }, ...options };
  const json = JSON.stringify(
    all,
    (_, value) =>
      typeof value === "string" ? inert(value) : typeof value === "number" ? Number(value.toPrecision(4)) : value,
  );
  return h`<figure><figcaption>${title}</figcaption><div class="chart" role="img" aria-label="${title}" style="height:${height}px" data-chart="${json}"></div></figure>`;
}

const along = (name: string, more = {}): unknown => ({
  type: "value",
  name,
  nameLocation: "middle",
  nameGap: 26,
  axisLabel: { hideOverlap: true },
  ...more,
});
const STEP_AXIS = along("step", { min: 1, max: "dataMax", minInterval: 1, splitLine: { show: false } });
const PERCENT_AXIS = { type: "value", min: 0, max: 100, axisLabel: { formatter: "{value}%" } };
const names = (data: readonly string[]): unknown => ({
  type: "category",
  inverse: true,
  data,
  axisLine: { onZero: false },
  axisLabel: { width: 110, overflow: "truncate" },
});
const asPercent = (rate: number | null): number | null => rate === null ? null : rate * 100;

export function effectCharts(summary: Summary): Markup[] {
  const { comparisons, arms } = summary;
  return [...groupBy(comparisons, ({ metric }) => metric)].map(([metric, items]) => {
    const series = items.flatMap((item, row) => {
      const { value, range = [] } = changeOf(item);
      const color = COLOURS[arms.findIndex(({ name }) => name === item.arm) % COLOURS.length];
      const zero = {
        silent: true,
        symbol: "none",
        label: { show: false },
        lineStyle: { color: "#888" },
        data: [{ xAxis: 0 }],
      };
      return [
        {
          type: "line",
          name: "95% interval",
          color,
          symbol: "rect",
          symbolSize: [2, 12],
          data: range.map((end) => [end, row]),
        },
        {
          type: "scatter",
          name: "difference",
          color,
          symbolSize: 11,
          itemStyle: { opacity: 1 },
          data: [[value, row]],
          markLine: zero,
        },
      ];
    });
    const what = items[0]!.unit === "uncached_tokens" ? "uncached tokens" : METRIC_NAMES[metric];
    const axes = {
      xAxis: along(metric === "cost" ? "%" : "points", { splitNumber: 4 }),
      yAxis: names(items.map(({ arm }) => arm)),
    };
    return chart(`${what}, against ${baselineInWords(summary)}`, {
      ...axes,
      series,
      legend: { show: false },
      tooltip: { trigger: "item" },
    }, 90 + 36 * items.length);
  });
}

/** Means over each group's episodes that reached a step. A diamond's size is the share of them that were compacted there. */
export function stepCharts(groups: readonly { name: string; records: readonly EpisodeRecord[] }[]): Markup[] {
  const lines = (value: (trails: EpisodeRecord["trail"][], step: number) => number | null): unknown[] =>
    groups.map(({ name, records }) => {
      const length = records.reduce((most, { trail }) => Math.max(most, trail.prompt.length), 0);
      const data = Array.from({ length }, (_, step) => {
        const trails = records.map(({ trail }) => trail).filter(({ prompt }) => step < prompt.length);
        const compacted = trails.filter(({ rewrites }) => rewrites.includes(step + 1)).length / trails.length;
        return {
          value: [step + 1, value(trails, step)],
          symbol: compacted ? "diamond" : "none",
          symbolSize: 4 + 10 * compacted,
        };
      });
      return { type: "line", name, symbol: "diamond", showAllSymbol: true, data };
    });
  const size = lines((trails, step) => mean(trails.map(({ prompt }) => prompt[step]!)));
  const hits = lines((trails, step) =>
    asPercent(ratio(total(trails.map(({ cached }) => cached[step]!)), total(trails.map(({ prompt }) => prompt[step]!))))
  );
  return [
    chart("Context size in tokens. ◆ marks compactions", { xAxis: STEP_AXIS, yAxis: { type: "value" }, series: size }),
    chart("Cache hits. ◆ marks compactions", { xAxis: STEP_AXIS, yAxis: PERCENT_AXIS, series: hits }),
  ];
}

export function survivalCharts({ arms }: Summary): Markup[] {
  if (arms.every(({ by_position }) => by_position.length === 0)) return [];
  const positions = [...new Set(arms.flatMap(({ by_position }) => by_position.map(({ given }) => given)))];
  const rounds = arms.map(({ name, by_compactions }) => ({
    type: "line",
    name,
    symbol: "circle",
    symbolSize: 8,
    data: by_compactions.map(({ compactions, present_rate }) => [compactions, asPercent(present_rate)]),
  }));
  const bars = arms.map(({ name, by_position }) => ({
    type: "bar",
    name,
    barMinHeight: 2,
    data: positions.map((position) =>
      asPercent(by_position.find(({ given }) => given === position)?.present_rate ?? null)
    ),
  }));
  return [
    chart("Rules still present, by compactions", {
      xAxis: along("compactions", { minInterval: 1 }),
      yAxis: PERCENT_AXIS,
      series: rounds,
    }),
    chart("Rules still present, by where they were given", {
      xAxis: { type: "category", data: positions },
      yAxis: PERCENT_AXIS,
      series: bars,
    }),
  ];
}

export function costChart(summary: Summary): Markup[] {
  const { arms, models } = summary;
  const isPriced = arms.every(({ by_model }) => by_model.every(({ model }) => models[model]!.prices));
  if (!isPriced && hasSeveralModels(summary)) return [];
  const asTokens = { input: 1e6, cached: 1e6, output: 1e6, as_of: "" };
  const part = (arm: ArmSummary, kind: keyof CostParts): number | null => {
    const parts = arm.by_model.map(({ model, usage }) =>
      costParts(usage, models[model]!.prices ?? asTokens)?.[kind] ?? null
    );
    return arm.usage.cached === null ? null : ratio(total(parts), arm.episodes);
  };
  const kinds = [["fresh", "fresh input"], ["cached", "cached input"], ["written", "cache writes"], [
    "output",
    "output",
  ]] as const;
  const series = kinds.map(([kind, name]) => ({
    type: "bar",
    stack: "all",
    name,
    barMaxWidth: 24,
    data: arms.map((arm) => part(arm, kind)),
  }))
    .filter(({ data }) => data.some(Boolean));
  if (series.length === 0) return [];
  const axes = { xAxis: along(isPriced ? "dollars" : "tokens"), yAxis: names(arms.map(({ name }) => name)) };
  const color = ["#6b7f99", "#b9c6d6", "#8a6fb0", "#c98b5b"];
  return [
    chart(
      `${isPriced ? "Cost" : "Tokens"} of one episode, by kind of token`,
      { ...axes, series, color },
      110 + 36 * arms.length,
    ),
  ];
}
