export function titleOf(column) {
  if (column.heading !== undefined) globalThis.tableNag?.("The column option heading is deprecated. Use title.");
  return column.title ?? column.heading ?? column.key;
}

export function textOf(value) {
  return value === null || value === undefined ? "" : String(value);
}
