import { plural } from "../../text/format.ts";
import { type Block, inert } from "../blocks.ts";

const UNFOLDED_ROWS = 8;

/** Text that is known to be markup. Everything else that enters `h` is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

function escaped(text: string): string {
  return inert(text.replaceAll("\r\n", "\n")).replace(/[&<>"']/g, (character) => ENTITIES[character]!);
}

function render(content: Content): string {
  if (typeof content === "string") return escaped(content);
  if (typeof content === "number") return String(content);
  if (content instanceof Markup) return content.text;
  let text = "";
  if (Array.isArray(content)) { for (const item of content) text += render(item); }
  return text;
}

/** Strings are added, not joined, so that nested markup is copied once and not at each level. Not named `html`, which the formatter would reflow, adding space inside <pre>. */
export function h(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  let text = parts[0]!;
  for (let index = 0; index < contents.length; index++) text += render(contents[index]) + parts[index + 1];
  return new Markup(text);
}

export function note(text: string): Markup {
  return h`<p class="note">${text}</p>`;
}

export function folded(title: Content, text: Content): Markup {
  return h`<details><summary>${title}</summary><pre>${text}</pre></details>`;
}

/** Lets a name such as `compact_clear@3000` wrap between its parts. */
export function breakable(name: Content): Content {
  return typeof name === "string" ? name.split(/(?<=[_/])|(?=@)/).map((part) => h`${part}<wbr>`) : name;
}

/** The first row is the header. The first `labels` columns are text, and the others figures. */
export function tableHtml([header, ...rows]: readonly (readonly Content[])[], labels = 1): Markup {
  const kind = (column: number): string => column < labels ? "label" : "figure";
  const head = header!.map((cell, column) => h`<th class="${kind(column)}">${breakable(cell)}</th>`);
  const body = rows.map((row) => h`<tr>${row.map((cell, column) => h`<td class="${kind(column)}">${cell}</td>`)}</tr>`);
  return h`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** A table whose later rows are folded. `noun` is what a row stands for. */
export function foldedTable(
  [header, ...rows]: readonly (readonly Content[])[],
  { noun, labels = header!.length }: { noun: string; labels?: number },
): Markup {
  const table = (part: typeof rows): Markup => tableHtml([header!, ...part], labels);
  const rest = rows.slice(UNFOLDED_ROWS);
  return h`${table(rows.slice(0, UNFOLDED_ROWS))}${
    rest.length > 0 && h`<details><summary>${plural(rest.length, `more ${noun}`)}</summary>${table(rest)}</details>`
  }`;
}

export function blocksToHtml(blocks: readonly Block[]): Markup {
  return h`${
    blocks.map((block) => {
      if ("heading" in block) return h`<h2>${block.heading}</h2>`;
      if ("text" in block) return note(block.text);
      if ("items" in block) return h`<ul>${block.items.map((item) => h`<li>${item}</li>`)}</ul>`;
      return tableHtml(block.table, block.labels);
    })
  }`;
}
