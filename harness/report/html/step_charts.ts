/** The size of the context, and its cache hits, step by step. */
import { mean, ratio, total } from "../../math/totals.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import { percent, tokens } from "../../text/format.ts";
import { bottomAxis, chartHtml, colourAt, PERCENT_AXIS } from "./chart.ts";
import type { Markup } from "./markup.ts";

type Trail = EpisodeRecord["trail"];

interface Measure {
  readonly title: string;
  readonly yAxis: unknown;
  value(trails: readonly Trail[], index: number): number | null;
  inWords(value: number): string;
}

const MEASURES: readonly Measure[] = [{
  title: "Context size in tokens",
  yAxis: { type: "value" },
  value: (trails, index) => mean(trails.map(({ prompt }) => prompt[index]!)),
  inWords: tokens,
}, {
  title: "Cache hits",
  yAxis: PERCENT_AXIS,
  value(trails, index) {
    const hits = total(trails.map(({ cached }) => cached[index]!));
    return ratio(hits && hits * 100, total(trails.map(({ prompt }) => prompt[index]!)));
  },
  inWords: (value) => percent(value / 100),
}];

/**
 * Means over each group's episodes that reached a step. A diamond's size is the share of them that were compacted
 * there. A trail has only the steps that a model answered, and `stepNumbers` says which those were.
 */
export function stepCharts(
  groups: readonly { name: string; records: readonly EpisodeRecord[] }[],
  stepNumbers: readonly number[] = [],
): Markup[] {
  const xAxis = bottomAxis("step", { min: "dataMin", max: "dataMax", minInterval: 1, splitLine: { show: false } });
  return MEASURES.flatMap(({ title, yAxis, value, inWords }) => {
    const series = groups.map(({ name, records }, group) => {
      const length = records.reduce((most, { trail }) => Math.max(most, trail.prompt.length), 0);
      const data = Array.from({ length }, (_, index) => {
        const trails = records.map(({ trail }) => trail).filter(({ prompt }) => index < prompt.length);
        const compacted = trails.filter(({ rewrites }) => rewrites.includes(index + 1)).length / trails.length;
        const point = [stepNumbers[index] ?? index + 1, value(trails, index)] as const;
        if (compacted) return { value: point, symbol: "diamond", symbolSize: 4 + 10 * compacted };
        return length === 1 ? { value: point, symbol: "circle", symbolSize: 6 } : { value: point };
      });
      return { type: "line", name, color: colourAt(group), symbolSize: 0, showAllSymbol: true, data };
    });
    const known = series.map(({ data }) => data.flatMap(({ value }) => value[1] ?? []));
    if (known.every(({ length }) => length === 0)) return [];
    const description = known.map((values, group) => {
      const { name } = groups[group]!;
      if (values.length === 0) return `${name}: unknown`;
      const [first, last, highest] = [values[0]!, values.at(-1)!, Math.max(...values)].map(inWords);
      return `${name}: from ${first} to ${last}, at most ${highest}`;
    });
    return [chartHtml({ title: `${title} (◆ compaction)`, description, series, xAxis, yAxis })];
  });
}
