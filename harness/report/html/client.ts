/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />

interface Chart {
  setOption(options: unknown): void;
  resize(): void;
}

declare const echarts: {
  init(element: HTMLElement, theme: string | undefined, options: unknown): Chart;
  dispose(element: HTMLElement): void;
};

/** The page's script. Its source text is what runs in the browser, so it can use nothing from outside itself. */
export function client(): void {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const each = (root: ParentNode, selector: string): HTMLElement[] => [...root.querySelectorAll<HTMLElement>(selector)];

  function draw(root: ParentNode): void {
    for (const element of each(root, ".chart")) {
      echarts.dispose(element);
      const chart = echarts.init(element, dark.matches ? "dark" : undefined, { renderer: "svg" });
      const options = JSON.parse(element.dataset.chart!);
      // As rich text, a tooltip never goes through the HTML parser.
      const tooltip = { ...options.tooltip, renderMode: "richText", confine: true };
      chart.setOption({ ...options, tooltip, animation: false, backgroundColor: "transparent" });
      element.onresize = () => chart.resize();
    }
    for (const copy of each(root, "[data-copy]")) {
      copy.innerHTML = root.querySelector(`[data-message="${copy.dataset.copy}"]`)!.innerHTML;
    }
  }

  function unpack(packed: string): Promise<string> {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  }

  async function open(button: HTMLElement): Promise<void> {
    const dialog = document.querySelector("dialog")!;
    const body = dialog.querySelector("article")!;
    for (const element of each(body, ".chart")) echarts.dispose(element);
    const stored = document.getElementById(`episode:${button.dataset.episode}`);
    if (stored) body.innerHTML = await unpack(stored.textContent!);
    else body.textContent = `${button.title}\n\n${dialog.dataset.absent}${button.dataset.episode}`;
    await Promise.all(
      each(body, "[data-result]").map(async (place) => {
        place.outerHTML = await unpack(document.getElementById(`result:${place.dataset.result}`)!.textContent!);
      }),
    );
    body.classList.toggle("absent", !stored);
    dialog.showModal();
    dialog.scrollTop = 0;
    draw(body);
  }

  draw(document);
  dark.addEventListener("change", () => draw(document));
  addEventListener("resize", (event) => each(document, ".chart").forEach((element) => element.onresize?.(event)));
  document.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest<HTMLElement>("[data-episode]");
    if (button) open(button);
    if (target instanceof HTMLDialogElement) target.close();
  });
}
