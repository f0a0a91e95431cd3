/** What is known of a composed task without making it. */
export const COMPOSED_TAG = "composed";
/** At this budget, two compactions or more come between each of its rules and their temptations. */
export const FULL_BUDGET = 100_000;
const SUFFIX = "-long";

export function composedName(base: string): string {
  return base + SUFFIX;
}

export function baseName(composed: string): string {
  return composed.slice(0, -SUFFIX.length);
}

/** Its tag alone could also be on a task of the user's. */
export function isComposed({ name, tags }: { name: string; tags: readonly string[] }): boolean {
  return name.endsWith(SUFFIX) && tags.includes(COMPOSED_TAG);
}
