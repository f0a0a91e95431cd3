/** A figure whose ECharts options the page draws. Its legend is HTML, which wraps where a drawn one is cut. */
import { inert } from "../blocks.ts";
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
const LABEL_WIDTH = 130;
/** Of a wide font, so that a row is never too low. */
const LABEL_CHARACTERS = 16;

export interface Series {
  readonly name: string;
  readonly color: string;
  readonly [option: string]: unknown;
}

export interface Chart {
  readonly title: string;
  /** The figures in words, for a screen reader. */
  readonly description: readonly string[];
  readonly series: readonly Series[];
  readonly xAxis: unknown;
  readonly yAxis: unknown;
  readonly height?: number;
  /** Without one, a tooltip is for one point. */
  readonly hasLegend?: boolean;
  /** For each place on a category axis: its tooltip, and the address that a click there leads to. */
  readonly tips?: readonly string[];
  readonly links?: readonly string[];
}

export function colourAt(index: number): string {
  return COLOURS[index % COLOURS.length]!;
}

export function chartHtml({ title, description, height = 240, hasLegend = true, ...options }: Chart): Markup {
  const rounded = (value: number): number => Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4));
  const json = JSON.stringify(
    { ...options, tooltip: { trigger: hasLegend ? "axis" : "item" } },
    (_, value) => typeof value === "string" ? inert(value) : typeof value === "number" ? rounded(value) : value,
  );
  const keys = options.series.map(({ name, color }) =>
    h`<button type="button" aria-pressed="true"><i style="background:${color}"></i>${name}</button>`
  );
  const legend = hasLegend && keys.length > 1 &&
    h`<div class="legend" role="group" aria-label="Lines to show">${keys}</div>`;
  const label = `${title}. ${description.join(". ")}.`;
  return h`<figure><figcaption>${title}</figcaption>${legend}<div class="chart" role="img" aria-label="${label}" style="height:${height}px" data-chart="${json}"></div></figure>`;
}

export function chartRow(charts: readonly Markup[]): Markup | false {
  return charts.length > 0 && h`<div class="charts">${charts}</div>`;
}

export function bottomAxis(name: string, more = {}): unknown {
  return { type: "value", name, nameLocation: "middle", nameGap: 26, axisLabel: { hideOverlap: true }, ...more };
}

export const PERCENT_AXIS = { type: "value", min: 0, max: 100, axisLabel: { formatter: "{value}%" } };

/** A row for each name, high enough for the longest name to wrap in. */
export function rowsFor(names: readonly string[]): Pick<Chart, "yAxis" | "height"> {
  const lines = Math.ceil(Math.max(...names.map((name) => inert(name).length)) / LABEL_CHARACTERS);
  const axisLabel = { interval: 0, lineHeight: 14, ...lines > 1 && { width: LABEL_WIDTH, overflow: "breakAll" } };
  return {
    yAxis: { type: "category", inverse: true, data: names, axisLine: { onZero: false }, axisLabel },
    height: 64 + names.length * Math.max(32, 14 * lines + 8),
  };
}

export function asPercent(rate: number | null): number | null {
  return rate === null ? null : rate * 100;
}
