/** The sections that the terminal has too. Where a list names a log's file, the page links to that conversation. */
import { brief } from "../../../text/shorten.ts";
import type { Block } from "../../blocks.ts";
import { type Section, sectionsOf } from "../layout.ts";
import { blocksToHtml, type Content, foldedTable, h, type Markup } from "../markup.ts";
import { linkInto, type Listed } from "./listed.ts";

/** Of a longer table, all but the first rows are folded. */
const MAX_ROWS = 20;
const PLACE_AFTER_FILE = /^, (?:call (?<call>\d+)|your message (?<turn>\d+))/;

export function linkedSections(blocks: readonly Block[], all: readonly Listed[]): Section[] {
  // One path may be the start of another.
  const longestFirst = all.toSorted((a, b) => b.session.file.length - a.session.file.length);
  const blockHtml = (block: Block): Markup => {
    if ("items" in block) return h`<ul>${block.items.map((item) => h`<li>${withLink(item, longestFirst)}</li>`)}</ul>`;
    const isLong = "table" in block && block.table.length > MAX_ROWS;
    return isLong ? foldedTable(block.table, { noun: "row", labels: block.labels ?? 1 }) : blocksToHtml([block]);
  };
  return sectionsOf(blocks, undefined, blockHtml);
}

function withLink(text: string, all: readonly Listed[]): Content {
  for (const listed of all) {
    const { file } = listed.session;
    const start = text.lastIndexOf(` ${file}`) + 1;
    if (start === 0) continue;
    const rest = text.slice(start + file.length);
    const { call, turn } = PLACE_AFTER_FILE.exec(rest)?.groups ?? {};
    const at = call ? `call-${call}` : turn && `turn-${turn}`;
    if (at || rest === "") {
      return [text.slice(0, start), linkInto(listed, at, `${brief(listed.entry.title, 50)}${rest}`)];
    }
  }
  return text;
}
