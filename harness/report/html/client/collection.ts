/** What a page lists and opens: an experiment's episodes, or logged conversations. */
import type { Address } from "../address.ts";

export interface Entry {
  readonly id: string;
}

export interface Collection<T extends Entry> {
  /** Also the field of an address that names one. */
  readonly noun: "episode" | "conversation";
  readonly entries: readonly T[];
  /** In a page that shows one entry and no list: its id. */
  readonly only?: string | undefined;
  nameOf(entry: T): string;
  contentFor(entry: T, address: Address): Promise<Node>;
  /** Those that pass every filter but the search, in the order of the list. */
  filtered(wanted: Address): T[];
  /** `text` is in lower case. */
  hasText(entry: T, text: string): boolean | Promise<boolean>;
  showMatches(entries: readonly T[]): void;
}
