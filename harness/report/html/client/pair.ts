import { all, element, one } from "./dom.ts";
import { readEpisode } from "./store.ts";

/** Turns an episode into the view beside its baseline's, by moving the steps of both into the rows that name them. */
export async function placeBesideBaseline(episode: DocumentFragment): Promise<void> {
  const template = one<HTMLTemplateElement>("template", episode);
  const sides = { own: episode, baseline: await readEpisode(template.dataset.baseline!) };
  const view = template.content;
  for (const side of ["own", "baseline"] as const) {
    const parts = new Map(all("section[data-place]", sides[side]).map((part) => [part.dataset.place, part]));
    for (const row of all(".row[data-own]", view)) {
      const part = parts.get(row.dataset[side]);
      const cell = element("div", "", part ?? "");
      if (part) cell.dataset.arm = row.parentElement!.dataset[side];
      row.append(cell);
    }
  }
  for (const call of all<HTMLDetailsElement>(".parted .assistant details:has(code)", view)) {
    call.open = !call.closest(".rewrite");
  }
  one(".single", episode).replaceWith(view);
  episode.querySelector(".outline")?.remove();
}
