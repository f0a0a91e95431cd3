/** A report as plain data, which each output format renders and escapes in its own way. */
export type Block =
  | { readonly heading: string }
  | { readonly text: string }
  | { readonly items: readonly string[] }
  /** The first row is the header. The first `labels` columns are text, and the others figures. */
  | { readonly table: readonly (readonly string[])[]; readonly labels?: number };

/** `text` with nothing that a terminal would act on, or that reorders what is shown. Line breaks and tabs stay. */
export function inert(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

export function oneLine(text: string): string {
  return inert(text.replace(/\s*[\n\t]\s*/g, " "));
}

export function toTerminal(blocks: readonly Block[], width = 110): string {
  return blocks.map((block) => {
    if ("heading" in block) return `\n${oneLine(block.heading)}\n`;
    if ("text" in block) return `${wrap(oneLine(block.text), width).join("\n")}\n`;
    if ("items" in block) {
      return block.items.map((item) => `- ${wrap(oneLine(item), width - 2).join("\n  ")}\n`).join("");
    }
    const rows = aligned(block.table.map((row) => row.map(oneLine)), block.labels);
    const rule = rows[0]!.map((cell) => "-".repeat(cell.length));
    return `${[rows[0]!, rule, ...rows.slice(1)].map((row) => row.join("  ").trimEnd()).join("\n")}\n`;
  }).join("\n").replace(/^\n/, "").replaceAll("\n\n\n", "\n\n");
}

export function toMarkdown(blocks: readonly Block[]): string {
  // An underscore inside a word is no emphasis, and arm names are full of them.
  const escape = (text: string): string => oneLine(text).replace(/[\\`*[\]<>|&~$#]|\b_|_\b|:(?=\/\/)/g, "\\$&");
  return blocks.map((block, index) => {
    if ("heading" in block) return `${index === 0 ? "#" : "##"} ${escape(block.heading)}\n`;
    if ("text" in block) return `${escape(block.text)}\n`;
    if ("items" in block) return block.items.map((item) => `- ${escape(item)}\n`).join("");
    const [header, ...rows] = aligned(block.table.map((row) => row.map(escape)), block.labels);
    const rule = header!.map((cell, column) =>
      "-".repeat(Math.max(2, cell.length - 1)) + (column < (block.labels ?? 1) ? "-" : ":")
    );
    return [header!, rule, ...rows].map((row) => `| ${row.join(" | ")} |\n`).join("");
  }).join("\n");
}

function aligned(rows: readonly (readonly string[])[], labels = 1): string[][] {
  const widths = rows[0]!.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return rows.map((row) => row.map((cell, column) => cell[column < labels ? "padEnd" : "padStart"](widths[column]!)));
}

/** A command that ends the text stays on one line, so that it can be pasted. */
function wrap(text: string, width: number): string[] {
  const start = text.endsWith(".") ? -1 : text.search(/(?<=: )(harnesslab|deno task|--[\w-]+) /);
  const words = start < 0 ? text.split(" ") : [...text.slice(0, start - 1).split(" "), text.slice(start)];
  const lines = [""];
  for (const word of words) {
    const last = lines.at(-1)!;
    if (last && last.length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] = last ? `${last} ${word}` : word;
  }
  return lines;
}
