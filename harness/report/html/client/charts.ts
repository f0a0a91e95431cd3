/** Draws the charts, and lets a legend hide a series. */
import { all, link, one } from "./dom.ts";

interface Chart {
  setOption(options: unknown): void;
  resize(): void;
  containPixel(finder: unknown, pixel: readonly number[]): boolean;
  convertFromPixel(finder: unknown, pixel: number): number;
  convertToPixel(finder: unknown, value: readonly number[]): [number, number];
  getZr(): { on(name: "click", handle: (event: { offsetX: number; offsetY: number }) => void): void };
}

/** A point that has an address of its own. */
export interface LinkedPoint {
  readonly value: readonly number[];
  readonly href?: string;
}

interface LinkedSeries {
  readonly data: readonly LinkedPoint[];
  readonly yAxisIndex?: number;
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

export function drawChart(figure: HTMLElement, isDark = matchMedia("(prefers-color-scheme: dark)").matches): void {
  const target = one(".chart", figure);
  const { tips, links, ...options } = JSON.parse(target.dataset.chart!);
  const formatter = ([point]: { value: number[] }[]): string => tips[point!.value[0]!];
  const keys = all(".legend button", figure);
  echarts.dispose(target);
  const chart = echarts.init(target, isDark ? "dark" : undefined, { renderer: "svg" });
  const series = options.series.filter((_: unknown, index: number) =>
    keys[index]?.getAttribute("aria-pressed") !== "false"
  );
  chart.setOption({
    ...options,
    series,
    grid: {
      left: 8,
      right: 20,
      top: 12,
      bottom: 28,
      outerBoundsMode: "same",
      outerBoundsContain: "all",
      ...options.grid,
    },
    // As rich text, a tooltip never goes through the HTML parser.
    tooltip: { ...options.tooltip, ...tips && { formatter }, renderMode: "richText", confine: true },
    animation: false,
    backgroundColor: "transparent",
  });
  if (links) followClicks(chart, { figure, series, links });
}

/** A click or a tap leads to the nearest point that has an address, or else to that of its place on the axis. */
export function followClicks(
  chart: Chart,
  { figure, series, links }: { figure: HTMLElement; series: readonly LinkedSeries[]; links: readonly string[] },
): void {
  const reach = 16;
  // A day's bar can be far narrower than a finger.
  const linkNear = (x: number): string | undefined => {
    const shifts = Array.from({ length: reach + 1 }, (_, distance) => [-distance, distance]).flat();
    return shifts.map((shift) => links[chart.convertFromPixel({ xAxisIndex: 0 }, x + shift)]).find(Boolean);
  };
  chart.getZr().on("click", ({ offsetX, offsetY }) => {
    const points = series.flatMap(({ data, yAxisIndex = 0 }) =>
      data.filter(({ href }) => href).map(({ value, href }) => {
        const [x, y] = chart.convertToPixel({ xAxisIndex: 0, yAxisIndex }, value);
        return { href, distance: Math.hypot(x - offsetX, y - offsetY) };
      })
    );
    const [nearest] = points.filter(({ distance }) => distance <= reach).sort((a, b) => a.distance - b.distance);
    const isInside = chart.containPixel("grid", [offsetX, offsetY]);
    const href = nearest?.href ?? (isInside && linkNear(offsetX));
    if (!href) return;
    // As a link, so that the page treats it like any other.
    const anchor = figure.appendChild(link(href));
    anchor.click();
    anchor.remove();
  });
}

export function resizeCharts(): void {
  for (const target of all(".chart")) echarts.getInstanceByDom(target)?.resize();
}

/** For white paper, whose width the script does not learn in time. With a view box, a chart shrinks to it. */
export function drawChartsForPrint(): void {
  for (const figure of all("figure")) drawChart(figure, false);
  for (const svg of all(".chart svg")) {
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
  }
}

export function disposeCharts(root: ParentNode): void {
  for (const target of all(".chart", root)) echarts.dispose(target);
}
