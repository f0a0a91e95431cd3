import { splitQuery } from "./split.ts";
import type { Clause } from "./types.ts";

const FIELDS = new Map([
  ["brand", "brand"],
  ["maker", "brand"],
  ["colour", "colour"],
  ["color", "colour"],
  ["type", "type"],
  ["price", "price"],
  ["year", "year"],
]);

function valueOf(raw: string): string {
  return raw.replace(/"((?:\\[^]|[^"])*)"?/g, (_, inner) => inner.replace(/\\([^])/g, "$1"))
    .replace(/\s+/g, " ").trim().toLowerCase();
}

function numberOf(field: string, text: string): number {
  if (field === "price" && /^£?\d+(\.\d\d?)?$/.test(text)) return Math.round(Number(text.replace("£", "")) * 100);
  if (field === "year" && /^\d{4}$/.test(text)) return Number(text);
  if (field === "year" && /^\d\d$/.test(text)) return Number(text) + (Number(text) < 20 ? 2000 : 1900);
  throw new SyntaxError(`Not a ${field}: ${text}`);
}

function boundsOf(field: string, value: string): { min: number | null; max: number | null } {
  const comparison = /^([<>])(=?)(.*)$/.exec(value);
  if (comparison) {
    const [bound, step] = [numberOf(field, comparison[3]), comparison[2] ? 0 : 1];
    return comparison[1] === ">" ? { min: bound + step, max: null } : { min: null, max: bound - step };
  }
  const ends = /^(.*?)\.\.(.*)$/.exec(value)?.slice(1) ?? [value, value];
  const [min, max] = ends.map((end) => end ? numberOf(field, end) : null);
  return min !== null && max !== null && min > max ? { min: max, max: min } : { min, max };
}

function clauseOf(piece: string): Clause | null {
  const negated = piece.startsWith("-");
  const rest = piece.replace(/^-+/, "");
  const filter = /^(\w+):([^]*)$/.exec(rest);
  const field = filter && FIELDS.get(filter[1].toLowerCase());
  const value = valueOf(field ? filter[2] : rest);
  if (!value) return null;
  if (!field) return { kind: "text", value, negated };
  if (field !== "price" && field !== "year") return { kind: "field", field, value, negated } as Clause;
  return value === ".." ? null : { kind: "range", field, ...boundsOf(field, value), negated };
}

export function parseQuery(input: string): Clause[] {
  const clauses = splitQuery(input).flatMap((piece) => clauseOf(piece) ?? []);
  return [...new Map(clauses.map((clause) => [JSON.stringify(clause), clause])).values()];
}
