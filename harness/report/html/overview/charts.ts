/** The charts that compare the arms. */
import { groupBy, ratio, total } from "../../../math/totals.ts";
import { type CostParts, costParts } from "../../../models/prices.ts";
import { METRIC_NAMES } from "../../../statistics/compare.ts";
import type { ArmSummary, Summary } from "../../../statistics/summary.ts";
import { dollars, percent, tokens } from "../../../text/format.ts";
import { baselineInWords, changeOf, effectOf } from "../../conclusion.ts";
import { hasSeveralModels } from "../../model_sections.ts";
import { asPercent, bottomAxis, chartHtml, colourAt, PERCENT_AXIS, rowsFor } from "../chart.ts";
import type { Markup } from "../markup.ts";

const ZERO_LINE = {
  silent: true,
  symbol: "none",
  label: { show: false },
  lineStyle: { color: "#888" },
  data: [{ xAxis: 0 }],
};

const TOKEN_KINDS = [
  { kind: "fresh", name: "fresh input", color: "#6b7f99" },
  { kind: "cached", name: "cached input", color: "#b9c6d6" },
  { kind: "written", name: "cache writes", color: "#c98b5b" },
  { kind: "output", name: "output", color: "#8a6fb0" },
] as const;

export function effectCharts(summary: Summary): Markup[] {
  const { comparisons, arms } = summary;
  return [...groupBy(comparisons, ({ metric }) => metric)].map(([metric, items]) => {
    const series = items.flatMap((item, row) => {
      const { value, range = [] } = changeOf(item);
      const color = colourAt(arms.findIndex(({ name }) => name === item.arm));
      const ends = range.map((end) => [end, row]);
      return [
        { type: "line", name: "95% interval", color, symbol: "rect", symbolSize: [2, 12], data: ends },
        {
          type: "scatter",
          name: "difference",
          color,
          symbolSize: 11,
          itemStyle: { opacity: 1 },
          data: [[value, row]],
          markLine: ZERO_LINE,
        },
      ];
    });
    const what = items[0]!.unit === "uncached_tokens" ? "uncached tokens" : METRIC_NAMES[metric];
    return chartHtml({
      title: `${what}, against ${baselineInWords(summary)}`,
      description: items.map((item) => `${item.arm}: ${effectOf(item).join(", 95% interval ")}`),
      series,
      xAxis: bottomAxis(metric === "cost" ? "%" : "points", { splitNumber: 3 }),
      ...rowsFor(items.map(({ arm }) => arm)),
      hasLegend: false,
    });
  });
}

export function survivalCharts({ arms }: Summary): Markup[] {
  if (arms.every(({ by_position }) => by_position.length === 0)) return [];
  const positions = [...new Set(arms.flatMap(({ by_position }) => by_position.map(({ given }) => given)))];
  const rounds = arms.map(({ name, by_compactions }, index) => ({
    type: "line",
    name,
    color: colourAt(index),
    symbol: "circle",
    symbolSize: 8,
    data: by_compactions.map(({ compactions, present_rate }) => [compactions, asPercent(present_rate)]),
  }));
  const bars = arms.map(({ name, by_position }, index) => ({
    type: "bar",
    name,
    color: colourAt(index),
    barMinHeight: 2,
    barMaxWidth: 36,
    data: positions.map((position) =>
      asPercent(by_position.find(({ given }) => given === position)?.present_rate ?? null)
    ),
  }));
  const described = (points: (arm: ArmSummary) => string[]): string[] =>
    arms.map((arm) => `${arm.name}: ${points(arm).join(", ") || "unknown"}`);
  return [
    chartHtml({
      title: "Rules still present, by compactions",
      description: described((arm) =>
        arm.by_compactions.map(({ compactions, present_rate }) => `${percent(present_rate)} after ${compactions}`)
      ),
      xAxis: bottomAxis("compactions", { minInterval: 1 }),
      yAxis: PERCENT_AXIS,
      series: rounds,
    }),
    chartHtml({
      title: "Rules still present, by where they were given",
      description: described((arm) =>
        arm.by_position.map(({ given, present_rate }) => `${given} ${percent(present_rate)}`)
      ),
      xAxis: { type: "category", data: positions, axisLabel: { interval: 0 } },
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
  const series = TOKEN_KINDS.map(({ kind, name, color }) => ({
    type: "bar",
    stack: "all",
    name,
    color,
    barMaxWidth: 24,
    data: arms.map((arm) => part(arm, kind)),
  })).filter(({ data }) => data.some(Boolean));
  if (series.length === 0) return [];
  const amount = isPriced ? dollars : tokens;
  const isUnknown = (row: number): boolean => series.every(({ data }) => data[row] === null);
  return [chartHtml({
    title: `${isPriced ? "Cost" : "Tokens"} of one episode, by kind of token`,
    description: arms.map((arm, row) =>
      `${arm.name}: ${series.map(({ name, data }) => `${name} ${amount(data[row]!)}`).join(", ")}`
    ),
    series,
    xAxis: bottomAxis(isPriced ? "dollars" : "tokens"),
    ...rowsFor(arms.map(({ name }, row) => isUnknown(row) ? `${name} (unknown)` : name)),
  })];
}
