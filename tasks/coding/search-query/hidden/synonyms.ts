import { canonicalType } from "../src/synonyms.ts";

export function resolveAll(words: string[]): Record<string, string> {
  return Object.fromEntries(words.map((word) => [word, canonicalType(word)]));
}
