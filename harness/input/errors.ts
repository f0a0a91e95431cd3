import { closest } from "fastest-levenshtein";

/** A mistake of the user's. Its message names the cause and the fix; the command prints it and exits with 2. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The valid name that is nearest to a mistyped one. */
export function nearest(name: string, valid: readonly string[]): string {
  return closest(name.slice(0, 100).toLowerCase(), valid);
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
