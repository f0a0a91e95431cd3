/** Finds text in the open episode, in folded parts too. */
import { literalPattern } from "../../../text/literal_pattern.ts";
import { all, element, one, reveal } from "./dom.ts";
import { quotedTexts } from "./store.ts";

export function setUpFind(article: HTMLElement): void {
  const input = one("#find");
  input.oninput = () => {
    markFound(article);
    showNextFound(article, 1);
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter") showNextFound(article, event.shiftKey ? -1 : 1);
  };
}

export function markFound(article: HTMLElement): void {
  const most = 1000;
  for (const old of all(".found", article)) old.replaceWith(...old.childNodes);
  article.normalize();
  const wanted = one<HTMLInputElement>("#find").value.trim();
  const pattern = new RegExp(literalPattern(wanted), "gi");
  let count = 0;
  for (const node of wanted ? quotedTexts(article).flatMap(textNodesIn) : []) {
    const hits = [...node.data.matchAll(pattern)];
    // From the end, so that the earlier offsets stay right.
    for (const hit of hits.slice(0, Math.max(0, most - count)).reverse()) {
      const range = new Range();
      range.setStart(node, hit.index);
      range.setEnd(node, hit.index + hit[0].length);
      range.surroundContents(element("span", "found"));
    }
    count += hits.length;
  }
  const status = one("#found");
  status.dataset.count = String(count);
  status.textContent = wanted && `${count} found`;
}

export function textNodesIn(node: Node): Text[] {
  return node instanceof Text ? [node] : [...node.childNodes].flatMap(textNodesIn);
}

export function showNextFound(article: HTMLElement, direction: 1 | -1): void {
  const found = all(".found", article);
  if (found.length === 0) return;
  const current = found.findIndex(({ classList }) => classList.contains("current"));
  const next = current < 0 ? 0 : (current + direction + found.length) % found.length;
  found[current]?.classList.remove("current");
  found[next]!.classList.add("current");
  reveal(found[next]!, "center");
  const status = one("#found");
  status.textContent = `${next + 1} of ${status.dataset.count}`;
}
