/** The filters over the episodes or conversations. They are kept in the page's address, so a filtered view can be shared. */
import { type Address, linkTo } from "../address.ts";
import type { Collection, Entry } from "./collection.ts";
import { all, one, whileBusy } from "./dom.ts";
import { fitTables } from "./tables.ts";

export interface Filters<T> {
  /** As they now stand. */
  values(): Address;
  /** In the order of the list. */
  matches(): readonly T[];
  set(values: Address): Promise<void>;
}

/** `onChange` is told when the reader has changed a filter. */
export function setUpFilters<T extends Entry>(collection: Collection<T>, onChange: (hash: string) => void): Filters<T> {
  const form = one<HTMLFormElement>("#filters");
  const fields = all<HTMLInputElement | HTMLSelectElement>("[name]", form);
  const count = one("#count");
  const values = (): Address => Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  let matches = collection.entries;
  let applied: string | undefined;

  async function apply(): Promise<void> {
    const wanted = values();
    const key = linkTo(wanted);
    if (key === applied) return;
    applied = key;
    let found = collection.filtered(wanted);
    const text = wanted.search?.trim().toLowerCase();
    if (text) {
      count.textContent = "Searching…";
      const hits = await Promise.all(found.map((entry) => collection.hasText(entry, text)));
      // The reader has typed on.
      if (key !== applied) return;
      found = found.filter((_, position) => hits[position]);
    }
    matches = found;
    collection.showMatches(found);
    count.textContent = `${found.length} of ${collection.entries.length} ${collection.noun}s`;
    fitTables(form.parentElement!);
  }

  function set(wanted: Address): Promise<void> {
    for (const field of fields) {
      const value = wanted[field.name as keyof Address] ?? "";
      field.value = value;
      // An address from another report must match nothing here, not everything.
      if (field instanceof HTMLSelectElement && field.value !== value) {
        field.append(new Option(value, value, false, true));
      }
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
