/** What every page is made of: an overview in sections, a form of filters, and the viewer that opens over them. */
import type { Block } from "../blocks.ts";
import { blocksToHtml, type Content, h, type Markup } from "./markup.ts";

export interface Section {
  readonly heading: string;
  readonly content: readonly Content[];
}

export function overviewLayout(header: Content, sections: readonly Section[]): Markup {
  const named = sections.filter(({ heading }) => heading);
  const links = named.map((item) => h`<li><a href="#${sectionId(item.heading)}">${item.heading}</a></li>`);
  const bodies = sections.map((item) =>
    item.heading
      ? h`<section id="${sectionId(item.heading)}"><h2>${item.heading}</h2>${item.content}</section>`
      : item.content
  );
  const nav = h`<nav aria-label="Contents"><ul>${links}</ul></nav>`;
  return h`<div class="overview"><header>${header}</header>${nav}<main>${bodies}</main></div>`;
}

export function sectionId(heading: string): string {
  return heading.toLowerCase().match(/[a-z0-9]+/g)!.slice(0, 3).join("-");
}

export function section(heading: string, content: Markup | false): Section[] {
  return content ? [{ heading, content: [content] }] : [];
}

/** A section for each heading. The last one ends with `more`. */
export function sectionsOf(
  blocks: readonly Block[],
  more?: Content,
  blockHtml = (block: Block): Markup => blocksToHtml([block]),
): Section[] {
  const sections: { heading: string; content: Content[] }[] = [];
  for (const block of blocks) {
    if ("heading" in block) sections.push({ heading: block.heading, content: [] });
    else if (sections.length === 0) sections.push({ heading: "", content: [blockHtml(block)] });
    else sections.at(-1)!.content.push(blockHtml(block));
  }
  sections.at(-1)?.content.push(more);
  return sections;
}

export type Choice = readonly [value: string, text: string];

/** `unset` is the text of the first choice, which has no value. */
export function selectHtml(
  name: string,
  { label, choices, unset = "any" }: { label: string; choices: readonly Choice[]; unset?: string },
): Markup | false {
  const options = choices.map(([value, text]) => h`<option value="${value}">${text}</option>`);
  return choices.length > 0 &&
    h`<label>${label}<select name="${name}"><option value="">${unset}</option>${options}</select></label>`;
}

export function filtersHtml(fields: Content, { noun, searched }: { noun: string; searched: string }): Markup {
  return h`<form id="filters" role="search" aria-label="Filter the ${noun}s" autocomplete="off">${fields}
    <label class="search">Search<input name="search" type="search" placeholder="${searched}"></label>
    <button type="button">Clear</button></form><p id="count" role="status"></p>`;
}

export function viewerHtml(noun: string): Markup {
  return h`<dialog aria-labelledby="episode-name"><header>
  <button type="button" id="close">← Report</button><b id="episode-name"></b>
  <input type="search" id="find" aria-label="Find in this ${noun}" placeholder="Find" autocomplete="off">
  <span id="found" role="status"></span><button type="button" id="unfold">Unfold all</button>
  <a id="previous" class="button">Previous</a><a id="next" class="button">Next</a>
  </header><article tabindex="-1"></article></dialog>`;
}

export function tilesHtml(tiles: readonly (readonly [label: string, figure: string])[]): Markup {
  return h`<dl class="totals">${
    tiles.map(([label, figure]) => h`<div><dt>${label}</dt><dd>${figure}</dd></div>`)
  }</dl>`;
}
