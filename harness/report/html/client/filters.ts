/** The filters over the episodes. They are kept in the page's address, so a filtered view can be shared. */
import { type Address, linkTo } from "../address.ts";
import type { EpisodeIndex, IndexEntry } from "../episode_index.ts";
import { all, one, whileBusy } from "./dom.ts";
import { nameOf, showInGrid, showInList } from "./matches.ts";
import { textSearcher } from "./store.ts";
import { fitTables } from "./tables.ts";

export interface Filters {
  /** As they now stand. */
  values(): Address;
  /** Worst first. */
  matches(): readonly IndexEntry[];
  set(values: Address): Promise<void>;
}

/** `onChange` is told when the reader has changed a filter. */
export function setUpFilters(index: EpisodeIndex, onChange: (hash: string) => void): Filters {
  const form = one<HTMLFormElement>("#filters");
  const fields = all<HTMLInputElement>("[name]", form);
  const count = one("#count");
  const hasText = textSearcher();
  const tags = new Map(index.tags);
  const values = (): Address => Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  let matches = index.entries;
  let applied: string | undefined;

  async function apply(): Promise<void> {
    const wanted = values();
    const key = linkTo(wanted);
    if (key === applied) return;
    applied = key;
    let found = index.entries.filter((entry) => passesFilters(entry, wanted, tags.get(entry.task) ?? []));
    const text = wanted.search?.trim().toLowerCase();
    if (text) {
      count.textContent = "Searching…";
      const isNamed = (entry: IndexEntry): boolean => `${nameOf(entry)} ${entry.reason}`.toLowerCase().includes(text);
      const hits = await Promise.all(found.map((entry) => isNamed(entry) || hasText(entry.id, text)));
      // The reader has typed on.
      if (key !== applied) return;
      found = found.filter((_, position) => hits[position]);
    }
    matches = found;
    showInGrid(found);
    showInList(found, index);
    count.textContent = `${found.length} of ${index.entries.length} episodes`;
    fitTables(form.parentElement!);
  }

  function set(wanted: Address): Promise<void> {
    for (const field of fields) {
      const value = wanted[field.name as keyof Address] ?? "";
      field.value = value;
      // An address from another report must match nothing here, not everything.
      if (field.value !== value) field.append(new Option(value, value, false, true));
    }
    return apply();
  }

  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    onChange(linkTo(values()));
    whileBusy(form.parentElement!, apply);
  };
  one("button", form).onclick = () => {
    onChange(linkTo({}));
    set({});
  };
  return { values, matches: () => matches, set };
}

export function passesFilters(entry: IndexEntry, wanted: Address, tags: readonly string[]): boolean {
  const allows = (value: string | undefined, own: readonly string[]): boolean => !value || own.includes(value);
  const verdicts = entry.mark === "broke" ? ["broke", "pass"] : [entry.mark];
  return allows(wanted.task, [entry.task]) && allows(wanted.tag, tags) && allows(wanted.arm, [entry.arm]) &&
    allows(wanted.verdict, verdicts) && allows(wanted.rule, entry.broken);
}
