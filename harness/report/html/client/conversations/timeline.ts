/**
 * The chart of a conversation. Each call has the same width, and its time as a label, since a night's pause would
 * otherwise take all the room.
 */
import { dollars, duration, plural, tokens } from "../../../../text/format.ts";
import { brief } from "../../../../text/shorten.ts";
import { inert } from "../../../blocks.ts";
import type { LinkedPoint } from "../charts.ts";
import { element } from "../dom.ts";
import { dollarsAt, type OpenConversation, placeOf } from "./events.ts";

interface TimelineMark {
  readonly kind: string;
  /** The index of its call, or of the next one. */
  readonly x: number;
  readonly href: string;
  readonly tip: string;
  /** The price of a cache break. */
  readonly usd: number;
}

interface TimelineSeries {
  readonly name: string;
  readonly color: string;
  /** For the legend. */
  readonly sign: string;
  readonly data: readonly LinkedPoint[];
  readonly [option: string]: unknown;
}

export function timelineFigure(conversation: OpenConversation): HTMLElement {
  const { calls, addressOf } = conversation;
  let sum = 0;
  const spent = calls.map((call) => sum += dollarsAt(call));
  const marks = timelineMarks(conversation);
  const series = timelineSeries(marks, { sizes: calls.map(({ tokens }) => tokens ?? NaN), spent });
  const tips = calls.map(({ call, time, pause, tokens: size }, x) =>
    [
      [`Call ${call}`, time, pause && pause >= 60 && `after ${duration(pause)}`].filter(Boolean).join(" · "),
      `${tokens(size)} tokens${sum > 0 ? ` · ${dollars(spent[x]!)} so far` : ""}`,
    ].join("\n")
  );
  for (const { x, tip } of marks) tips[x] += `\n${tip}`;
  const hasDays = new Set(calls.map(({ time }) => time?.slice(0, 10))).size > 1;
  const labels = calls.map(({ call, time }) =>
    time ? `${time.slice(11)}${hasDays ? `\n${time.slice(5, 10)}` : ""}` : `call ${call}`
  );
  const chart = element("div", "chart");
  chart.setAttribute("role", "img");
  chart.setAttribute(
    "aria-label",
    `The context and the cost over ${plural(calls.length, "call")}, which are listed below.`,
  );
  chart.dataset.chart = JSON.stringify({
    series,
    tips,
    links: calls.map((call) => addressOf(placeOf(call))),
    tooltip: { trigger: "axis" },
    grid: { top: 24, right: 8, bottom: 8 },
    xAxis: { type: "category", data: labels, axisLabel: { hideOverlap: true, margin: 14, lineHeight: 14 } },
    yAxis: [
      { type: "value", axisLabel: { formatter: "{value}k" } },
      { type: "value", show: sum > 0, splitLine: { show: false }, axisLabel: { formatter: "${value}" } },
      { type: "value", show: false, min: 0, max: 1 },
    ],
  });
  const caption = element(
    "figcaption",
    "",
    "Timeline ",
    element("small", "", "Choose a point to read what happened there."),
  );
  return element("figure", "", caption, element("div", "legend", ...series.map(legendKey)), chart);
}

export function timelineMarks({ events, calls, notesOn, addressOf }: OpenConversation): TimelineMark[] {
  const marks: TimelineMark[] = [];
  let before = 0;
  for (const event of events) {
    const place = placeOf(event);
    const at = { x: Math.min(before, calls.length - 1), href: addressOf(place) };
    if (event.type === "call") before++;
    if (event.type === "message") {
      marks.push({ ...at, kind: "message", tip: `You: ${inert(brief(event.text, 40))}`, usd: 0 });
    }
    for (const { dataset: { mark, tip, usd } } of notesOn(place)) {
      if (mark) marks.push({ ...at, kind: mark, tip: tip!, usd: Number(usd ?? 0) });
    }
  }
  return marks;
}

/** The first axis is in thousands of tokens, the second in dollars, and the third holds marks at the edges. */
export function timelineSeries(
  marks: readonly TimelineMark[],
  { sizes, spent }: { sizes: readonly number[]; spent: readonly number[] },
): TimelineSeries[] {
  const line = (values: readonly number[]): LinkedPoint[] => values.map((y, x) => ({ value: [x, y] }));
  const lineStyle = { type: "line", sign: "━", showSymbol: sizes.length === 1, silent: true };
  const points = (kind: string, more: (mark: TimelineMark) => { y: number }): LinkedPoint[] =>
    marks.filter((mark) => mark.kind === kind).map((mark) => {
      const { y, ...style } = more(mark);
      return { value: [mark.x, y], href: mark.href, ...style };
    });
  const scatter = { type: "scatter", yAxisIndex: 2, z: 3, itemStyle: { opacity: 1 } };
  const byPrice = marks.filter(({ usd }) => usd > 0).sort((a, b) => b.usd - a.usd);
  const labelled = spacedOut(byPrice, sizes.length / 6);
  const isPriced = spent.at(-1)! > 0;
  const breaks = points("break", (mark) => ({
    y: isPriced ? spent[mark.x]! : 0.5,
    symbolSize: 6 + 10 * Math.sqrt(mark.usd / (byPrice[0]?.usd ?? 1)),
    label: { show: labelled.includes(mark), formatter: dollars(mark.usd), position: "top", color: "inherit" },
  }));
  const compactions = points("compaction", ({ x }) => ({ y: (sizes[x - 1] ?? sizes[x]!) / 1000 }));
  const series = [
    {
      ...lineStyle,
      name: "context, in tokens",
      color: "#2b8cc4",
      areaStyle: { opacity: 0.12 },
      data: line(sizes.map((size) => size / 1000)),
    },
    { ...lineStyle, name: "dollars so far", color: "#009e73", yAxisIndex: 1, data: isPriced ? line(spent) : [] },
    {
      ...scatter,
      name: "your message",
      sign: "▲",
      color: "#8a94a0",
      symbol: "triangle",
      symbolSize: 10,
      data: points("message", () => ({ y: 0 })),
    },
    {
      ...scatter,
      name: "cache break",
      sign: "●",
      color: "#bd5a96",
      yAxisIndex: isPriced ? 1 : 2,
      data: breaks,
    },
    {
      ...scatter,
      name: "compaction",
      sign: "◆",
      color: "#e69f00",
      yAxisIndex: 0,
      symbol: "diamond",
      symbolSize: 17,
      data: compactions,
    },
    {
      ...scatter,
      name: "incident",
      sign: "▼",
      color: "#e0402f",
      symbol: "triangle",
      symbolRotate: 180,
      symbolSize: 16,
      data: points("incident", () => ({ y: 1 })),
    },
  ];
  return series.filter(({ data }) => data.length > 0);
}

/** Those that are at least `gap` calls from each one taken before them, so that their labels do not overlap. */
export function spacedOut(marks: readonly TimelineMark[], gap: number): TimelineMark[] {
  const taken: TimelineMark[] = [];
  for (const mark of marks) if (taken.every(({ x }) => Math.abs(x - mark.x) >= gap)) taken.push(mark);
  return taken;
}

export function legendKey({ name, sign, color }: TimelineSeries): HTMLElement {
  const swatch = element("span", "", sign);
  swatch.style.color = color;
  const key = element("button", "", swatch, ` ${name}`);
  key.setAttribute("aria-pressed", "true");
  return key;
}
