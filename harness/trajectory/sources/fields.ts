/** Reading JSON that another program wrote. What is missing reads as empty, and a wrong count is damage. */
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Prices } from "../../models/prices.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { type ReadUsage, readUsage } from "../../models/protocols/usage.ts";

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

/** As `readUsage`, for a log: a count of the wrong kind is damage, and a cost of 0 means that the agent had no price. */
export function loggedUsage(given: Fields): ReadUsage {
  for (const name in given) if (name.endsWith("tokens")) countOf(given[name]);
  const read = readUsage(given.cost === 0 ? { ...given, cost: undefined } : given);
  const { prompt, output } = read.usage;
  if (prompt !== null && output !== null) return read;
  return { ...read, usage: { ...read.usage, ...prompt === null && { prompt: 0, cached: 0 }, output: output ?? 0 } };
}

/** Prices that one of our own exports holds. */
export function pricesIn(given: unknown): Prices | null {
  const { input, cached, output } = fieldsOf(given);
  return [input, cached, output].every(Number.isFinite) ? given as Prices : null;
}
