/** Draws the charts, and lets a legend hide a series. */
import { all, element, one } from "./dom.ts";

interface Chart {
  setOption(options: unknown): void;
  resize(): void;
  convertFromPixel(finder: unknown, pixel: readonly number[]): number[];
  getZr(): { on(name: "click", handle: (event: { offsetX: number; offsetY: number }) => void): void };
}

declare const echarts: {
  init(element: HTMLElement, theme: string | undefined, options: unknown): Chart;
  getInstanceByDom(element: HTMLElement): Chart | undefined;
  dispose(element: HTMLElement): void;
};

export function drawCharts(root: ParentNode): void {
  for (const figure of all("figure", root)) {
    drawChart(figure);
    for (const key of all(".legend button", figure)) {
      key.onclick = () => {
        key.setAttribute("aria-pressed", String(key.getAttribute("aria-pressed") === "false"));
        drawChart(figure);
      };
    }
  }
}

export function drawChart(figure: HTMLElement): void {
  const target = one(".chart", figure);
  const { tips, links, ...options } = JSON.parse(target.dataset.chart!);
  const formatter = ([point]: { axisValue: string }[]): string => tips[point!.axisValue];
  const keys = all(".legend button", figure);
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  echarts.dispose(target);
  const chart = echarts.init(target, isDark ? "dark" : undefined, { renderer: "svg" });
  chart.setOption({
    ...options,
    series: options.series.filter((_: unknown, index: number) => keys[index]?.getAttribute("aria-pressed") !== "false"),
    grid: { left: 8, right: 20, top: 12, bottom: 28, outerBoundsMode: "same", outerBoundsContain: "all" },
    // As rich text, a tooltip never goes through the HTML parser.
    tooltip: { ...options.tooltip, ...tips && { formatter }, renderMode: "richText", confine: true },
    animation: false,
    backgroundColor: "transparent",
  });
  if (links) followClicks(chart, { figure, links });
}

export function resizeCharts(): void {
  for (const target of all(".chart")) echarts.getInstanceByDom(target)?.resize();
}

export function disposeCharts(root: ParentNode): void {
  for (const target of all(".chart", root)) echarts.dispose(target);
}
