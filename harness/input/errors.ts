import { closest, distance } from "fastest-levenshtein";

/** A mistake of the user's. Its message names the cause and the fix; the command prints it and exits with 2. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const TYPO_EDITS = 2;

/** The valid name that is nearest to a mistyped one. The first word of a name, as `claude`, stands for that name. */
export function nearest(name: string, valid: readonly string[]): string {
  const typed = name.slice(0, 100).toLowerCase();
  return likelyMeant(typed, valid) ?? closest(typed, valid);
}

/** As `nearest`, for a name that need not be a mistake: nothing, unless one is close. */
export function likelyMeant(name: string, valid: readonly string[]): string | undefined {
  const close = valid.filter((other) => distance(name, other) <= Math.min(TYPO_EDITS, name.length / 2));
  return close.length > 0 ? closest(name, close) : valid.find((other) => other.split(/[-_]/)[0] === name);
}

/** The one of `names` that the user meant, in any letter case. */
export function pickName<Name extends string>(names: readonly Name[], name: string, what: string): Name {
  const found = names.find((key) => key.toLowerCase() === name.trim().toLowerCase());
  if (found !== undefined) return found;
  const advice = names.length > 0
    ? `Did you mean "${nearest(name, names)}"?\nChoose from: ${names.join(", ")}`
    : "Load its plugin with --plugins";
  throw new UsageError(`Unknown ${what} "${name}". ${advice}`);
}

/** The row of `table` that the user named. */
export function pick<T>(table: Readonly<Record<string, T>>, name: string, what: string): T {
  return table[pickName(Object.keys(table), name, what)]!;
}

export function isDiskFull(error: unknown): boolean {
  return /no space left on device|disk quota exceeded|not enough space on the disk/i.test(messageOf(error));
}

/** An error of the machine's, in words for the user. */
export function explain(error: unknown): string {
  return isDiskFull(error) ? "the disk is full. Free some space" : messageOf(error);
}
