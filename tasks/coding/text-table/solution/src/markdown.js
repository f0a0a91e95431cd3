import { textOf, titleOf } from "./cells.js";

const SEPARATORS = { left: "---", right: "--:", center: ":-:" };

export function renderMarkdown(columns, rows) {
  const line = (cells) => `| ${cells.map((text) => text.replaceAll("|", "\\|")).join(" | ")} |`;
  return [
    columns.map(titleOf),
    columns.map((column) => SEPARATORS[column.align ?? "left"]),
    ...rows.map((row) => columns.map((column) => textOf(row[column.key]))),
  ].map(line).join("\n");
}
