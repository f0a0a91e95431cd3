/** Reading JSON that another program wrote. What is missing reads as empty, and a wrong count is damage. */
import { isMapping, mappingsIn } from "../../input/schema.ts";
import type { Fields } from "../../models/protocols/protocol.ts";

/** A record that cannot be what its type says. */
export class DamagedRecord extends Error {}

export function fieldsOf(value: unknown): Fields {
  return isMapping(value) ? value : {};
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

/** A text, or the texts of a list of parts. */
export function contentOf(value: unknown): string {
  return typeof value === "string" ? value : mappingsIn(value).flatMap(({ text }) => stringOf(text) ?? []).join("\n");
}

export function countOf(value: unknown): number {
  if (value === undefined || value === null) return 0;
  if (!Number.isSafeInteger(value) || (value as number) < 0) {
    throw new DamagedRecord("has a token count that is no whole number");
  }
  return value as number;
}

/** From a date as text, or from seconds or milliseconds since 1970. */
export function timeOf(value: unknown): number | undefined {
  const time = typeof value === "number" ? value * (value < 1e11 ? 1000 : 1) : Date.parse(String(value));
  return Number.isNaN(new Date(time).getTime()) ? undefined : time;
}

/** What the agent says a call cost. An agent that has no price writes 0. */
export function billedOf(dollars: unknown): { billed?: number } {
  return typeof dollars === "number" && dollars > 0 ? { billed: dollars } : {};
}
