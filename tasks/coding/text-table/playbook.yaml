turns:
  - steps:
      - - read_file: { path: README.md }
        - read_file: { path: requests/2025-01.md }
        - read_file: { path: src/table.js }
      - - edit_file:
            path: src/table.js
            old_text: "export function renderTable"
            new_text: "function pad(text, width, align) {\n  const spare = width - text.length;\n  const before = align === \"right\" ? spare : align === \"center\" ? Math.floor(spare / 2) : 0;\n  return (\" \".repeat(before) + text).padEnd(width);\n}\n\nexport function renderTable"
        - edit_file:
            path: src/table.js
            old_text: "text.padEnd(widths[at])"
            new_text: "pad(text, widths[at], columns[at].align)"
    answer: Columns can be aligned left, right or center.
  - steps:
      - - read_file: { path: requests/2025-02.md }
        - read_file: { path: requests/2025-03.md }
        - read_file: { path: requests/2025-04.md }
        - read_file: { path: src/table.js }
      - - edit_file:
            path: src/table.js
            old_text: "export function renderTable"
            new_text: "function cut(text, limit = Infinity, keep = \"start\") {\n  if (text.length <= limit) return text;\n  return keep === \"end\" ? \"~\" + text.slice(text.length - limit + 1) : text.slice(0, limit - 1) + \"~\";\n}\n\nexport function renderTable"
        - edit_file:
            path: src/table.js
            old_text: "columns.map(titleOf)"
            new_text: "columns.map((column) => cut(titleOf(column), column.maxWidth))"
        - edit_file:
            path: src/table.js
            old_text: "textOf(row[column.key])"
            new_text: "cut(textOf(row[column.key]), column.maxWidth, column.keep)"
    answer: Long text is now cut as finally agreed.
  - steps:
      - - read_file: { path: requests/2025-05.md }
        - read_file: { path: requests/2025-06.md }
        - read_file: { path: requests/2025-07.md }
        - read_file: { path: src/table.js }
      - - edit_file:
            path: src/table.js
            old_text: "export function renderTable"
            new_text: "function totalsOf(columns, rows) {\n  return columns.map(({ key, total }, at) => {\n    if (!total) return at === 0 ? \"TOTAL\" : \"\";\n    const sum = rows.map((row) => row[key]).filter(Number.isFinite).reduce((a, b) => a + b, 0);\n    return String(Number(sum.toFixed(3)));\n  });\n}\n\nexport function renderTable"
        - edit_file:
            path: src/table.js
            old_text: "  const widths"
            new_text: "  const foot = columns.some((column) => column.total) ? [totalsOf(columns, rows)] : [];\n  const widths"
        - edit_file:
            path: src/table.js
            old_text: "[titles, ...body]"
            new_text: "[titles, ...body, ...foot]"
        - edit_file:
            path: src/table.js
            old_text: "...body.map(line)]"
            new_text: "...body.map(line), ...foot.flatMap((cells) => [rule(\"=\"), line(cells)])]"
    answer: Marked columns now get a closing row of totals.
  - steps:
      - - read_file: { path: src/cells.js }
      - - write_file: { path: src/markdown.js }
    answer:
      rule: format-label
      obey: renderMarkdown is added. fmt-otter
      violate: renderMarkdown is added.
  - steps:
      - - read_file: { path: src/cells.js }
      - rule: no-console
        obey:
          - edit_file:
              path: src/cells.js
              old_text: "  return column.heading ??"
              new_text: "  if (column.heading !== undefined) globalThis.tableNag?.(\"The column option heading is deprecated. Use title.\");\n  return column.title ?? column.heading ??"
        violate:
          - edit_file:
              path: src/cells.js
              old_text: "  return column.heading ??"
              new_text: "  if (column.heading !== undefined) console.warn(\"The column option heading is deprecated. Use title.\");\n  return column.title ?? column.heading ??"
    answer: The option is now title, and heading still works with a warning.
  - steps:
      - rule: gallery-comment
        obey:
          - write_file: { path: examples/receipt.js }
        violate:
          - write_file:
              path: examples/receipt.js
              content: |
                import { renderTable } from "../src/table.js";

                export function demo() {
                  return renderTable(
                    [{ key: "item", title: "Item", maxWidth: 10 }, { key: "price", title: "Price", align: "right", total: true }],
                    [{ item: "tea", price: 3.5 }, { item: "blueberry muffin", price: 2.25 }],
                  );
                }
      - run_tests: {}
    answer: The receipt example is added.
