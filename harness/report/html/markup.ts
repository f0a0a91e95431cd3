import { type Block, inert } from "../blocks.ts";

/** Text that is known to be markup. Everything else that enters `html` is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES = [["&", "&amp;"], ["<", "&lt;"], [">", "&gt;"], ['"', "&quot;"], ["'", "&#39;"]] as const;

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.reduce<string>((text, item) => text + render(item), "");
  if (content === false || content === null || content === undefined) return "";
  const text = inert(String(content).replaceAll("\r\n", "\n"));
  return ENTITIES.reduce((escaped, [character, entity]) => escaped.replaceAll(character, entity), text);
}

/** Strings are added, not joined, so that nested markup is copied once and not at each level. Not named `html`, which the formatter would reflow, adding space inside <pre>. */
export function h(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((text, part, index) => text + part + render(contents[index]), ""));
}

export function blocksToHtml(blocks: readonly Block[]): Markup {
  return h`${
    blocks.map((block) => {
      if ("heading" in block) return h`<h2>${block.heading}</h2>`;
      if ("text" in block) return h`<p class="note">${block.text}</p>`;
      if ("items" in block) return h`<ul>${block.items.map((item) => h`<li>${item}</li>`)}</ul>`;
      const [header, ...rows] = block.table;
      const kind = (column: number): string => column < (block.labels ?? 1) ? "label" : "figure";
      return h`<div class="scroll"><table><thead><tr>${
        header!.map((cell, column) => h`<th class="${kind(column)}">${cell}</th>`)
      }</tr></thead>
      <tbody>${
        rows.map((row) => h`<tr>${row.map((cell, column) => h`<td class="${kind(column)}">${cell}</td>`)}</tr>`)
      }</tbody></table></div>`;
    })
  }`;
}
