/** Finds text in the open episode, in folded parts too. */
import { literalPattern } from "../../../text/literal_pattern.ts";
import { all, element, one, reveal } from "./dom.ts";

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

/** The source of a regular expression for these words, with any space between them. */
export function wordsPattern(words: string): string {
  return words.trim().split(/\s+/).map(literalPattern).join("\\s+");
}

/** A match can have several parts, as where it starts before a rule's mark and ends inside it. */
export function markFound(article: HTMLElement): void {
  const most = 1000;
  for (const old of all(".found", article)) old.replaceWith(...old.childNodes);
  article.normalize();
  const wanted = one<HTMLInputElement>("#find").value.trim();
  const pattern = new RegExp(wordsPattern(wanted), "gi");
  let count = 0;
  // The outline comes last, so that the first match is the thing itself.
  const outline = all(".outline", article).filter((outline) => outline.checkVisibility());
  for (const nodes of wanted ? [article, ...outline].flatMap(textBlocksIn) : []) {
    const hits = [...nodes.map(({ data }) => data).join("").matchAll(pattern)];
    const marked = hits.slice(0, Math.max(0, most - count));
    markHits(
      nodes,
      marked.map((hit, index) => ({ from: hit.index, to: hit.index + hit[0].length, number: count + index })),
    );
    count += hits.length;
  }
  const status = one("#found");
  status.dataset.count = String(count);
  status.textContent = wanted && `${count} found`;
}

/** The text nodes of each paragraph, cell and the like. Outlines, excerpts and charts inside `root` are left out. */
export function textBlocksIn(root: HTMLElement): Text[][] {
  const blocks: Text[][] = [[]];
  const visit = (node: Node): void => {
    if (node instanceof Text) blocks.at(-1)!.push(node);
    if (!(node instanceof Element) || node.matches(".outline, .outline-fold, .excerpt, .chart")) return;
    const isInline = node.matches("a, b, code, del, i, ins, mark, q, samp, small, span, wbr");
    if (!isInline) blocks.push([]);
    node.childNodes.forEach(visit);
    if (!isInline) blocks.push([]);
  };
  root.childNodes.forEach(visit);
  return blocks.filter(({ length }) => length > 0);
}

/** `from` and `to` count through the texts of all `nodes`. */
export function markHits(nodes: readonly Text[], hits: readonly { from: number; to: number; number: number }[]): void {
  let start = 0;
  for (const node of nodes) {
    const end = start + node.length;
    // From the last, so that the earlier offsets stay right.
    for (const { from, to, number } of hits.filter(({ from, to }) => from < end && to > start).reverse()) {
      const range = new Range();
      range.setStart(node, Math.max(from, start) - start);
      range.setEnd(node, Math.min(to, end) - start);
      const part = element("span", "found");
      part.dataset.match = String(number);
      range.surroundContents(part);
    }
    start = end;
  }
}

export function showNextFound(article: HTMLElement, direction: 1 | -1): void {
  const parts = all(".found", article);
  if (parts.length === 0) return;
  const numberOf = ({ dataset }: HTMLElement): number => Number(dataset.match);
  const count = Math.max(...parts.map(numberOf)) + 1;
  const current = article.querySelector<HTMLElement>(".found.current");
  const next = current ? (numberOf(current) + direction + count) % count : 0;
  for (const part of parts) part.classList.toggle("current", numberOf(part) === next);
  reveal(one(".found.current", article), "center");
  const status = one("#found");
  status.textContent = `${next + 1} of ${status.dataset.count}`;
}
