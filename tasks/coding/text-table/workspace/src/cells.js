export function titleOf(column) {
  return column.heading ?? column.key;
}

export function textOf(value) {
  return value === null || value === undefined ? "" : String(value);
}
