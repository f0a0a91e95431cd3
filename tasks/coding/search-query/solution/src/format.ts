import type { Clause } from "./types.ts";

function quoted(value: string): string {
  return /^-|[\s:"\\]/.test(value) ? `"${value.replace(/["\\]/g, "\\$&")}"` : value;
}

function bound(field: string, value: number | null): string {
  if (value === null) return "";
  return field === "price" ? (value / 100).toFixed(value % 100 ? 2 : 0) : String(value);
}

function body(clause: Clause): string {
  if (clause.kind === "text") return quoted(clause.value);
  if (clause.kind === "field") return `${clause.field}:${quoted(clause.value)}`;
  if (clause.kind !== "range") throw new TypeError("SQ-5081: Unknown kind of clause");
  const [min, max] = [bound(clause.field, clause.min), bound(clause.field, clause.max)];
  return `${clause.field}:${min === max ? min : `${min}..${max}`}`;
}

export function formatQuery(clauses: Clause[]): string {
  return clauses.map((clause) => (clause.negated ? "-" : "") + body(clause)).join(" ");
}
