/** Building blocks for the schemas of files that people type. */
import { z } from "zod";
import { messageOf, nearest } from "./errors.ts";
import { isMapping } from "./mappings.ts";

/** A key as the schemas spell it: `Context-Budget` is `context_budget`. */
export function foldKey(key: string): string {
  return key.trim().toLowerCase().replaceAll("-", "_");
}

/** A mapping whose keys may come in any letter case. An unknown key is an error that names the nearest valid one. */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const valid = Object.keys(shape);
  const object = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `unknown key "${issue.keys[0]}". Did you mean "${nearest(issue.keys[0]!, valid)}"? ` +
          `If it is spelt right, check its indentation. Valid here: ${valid.join(", ")}`
        : undefined,
  });
  return z.preprocess((value) => {
    if (!isMapping(value)) return value;
    // Where two spellings of one key clash, the odd one stays as typed, and is reported as unknown.
    const entries = new Map<string, unknown>();
    for (const [key, item] of Object.entries(value)) {
      const folded = foldKey(key);
      entries.set(valid.includes(folded) && !(folded in value) && !entries.has(folded) ? folded : key, item);
    }
    return Object.fromEntries(entries);
  }, object);
}

/**
 * A mapping from names that the user chooses. zod drops the key `__proto__`, so that name passes through it with one more
 * underscore, as do the names that it could then be confused with.
 */
export function byName<Value>(
  name: z.ZodType<string, string>,
  value: z.ZodType<Value>,
  params?: z.core.$ZodRecordParams,
): z.ZodType<Record<string, Value>> {
  const renamed = <T>(record: Record<string, T>, rename: (key: string) => string): Record<string, T> =>
    Object.fromEntries(Object.entries(record).map(([key, item]) => [rename(key), item]));
  return z.preprocess((given) => isMapping(given) ? renamed(given, escapedName) : given, z.record(name, value, params))
    .transform((record) => renamed(record, plainName));
}

function escapedName(name: string): string {
  return name.replace(/^__proto__+$/, "$&_");
}

function plainName(name: string): string {
  return name.replace(/^(__proto__+)_$/, "$1");
}

/** One of some words, in any letter case. */
export function word<const Words extends readonly [string, ...string[]]>(words: Words): z.ZodType<Words[number]> {
  return z.preprocess(
    (value) => typeof value === "string" ? value.trim().toLowerCase() : value,
    z.enum(words, { error: `must be one of: ${words.join(", ")}` }),
  );
}

export const text = z.string({
  error: ({ input }) => {
    if (input === undefined) return "is missing";
    if (isMapping(input)) return 'must be text, but a ": " in it made it a mapping. Put it in quotes';
    return input === null ? "is empty" : "must be text. Put it in quotes";
  },
}).regex(/\S/, "is empty");

const whole = "must be a whole number, 1 or more";
export const count = z.int({
  error: ({ input }) =>
    input === undefined ? "is missing" : typeof input === "string" ? `${whole}, with no quotes` : whole,
}).min(1, whole);

/** A regular expression, compiled by `regExp`. */
export const pattern = text.superRefine((source, context) => {
  try {
    regExp(source);
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error) });
  }
});

/** In a task's patterns, `^` and `$` match at each line. Run one only through patterns.ts. */
export function regExp(source: string): RegExp {
  return new RegExp(source, "gm");
}

/** One item, or a list of at least one. */
export function oneOrMore<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.union([z.array(item).min(1, "is empty"), item.transform((value) => [value])]);
}

/** The issue that best explains a failed parse. A misspelt key explains the "is missing" that comes with it. */
export function mainIssue(issues: readonly z.core.$ZodIssue[]): z.core.$ZodIssue {
  const issue = bestIssue(issues);
  return { ...issue, path: issue.path.map((key) => typeof key === "string" ? plainName(key) : key) };
}

function bestIssue(issues: readonly z.core.$ZodIssue[]): z.core.$ZodIssue {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return issue;
  // The branch that the writer meant is the one with the fewest complaints about its outline.
  const distance = (branch: z.core.$ZodIssue[]): number =>
    branch.reduce((sum, inner) => {
      if (inner.path.length === 0 && inner.code === "unrecognized_keys") return sum + inner.keys.length;
      if (inner.path.length === 0) return sum + (inner.code === "invalid_type" ? 100 : 0);
      // A word from another branch, such as its type, only breaks a tie.
      if (inner.path.length === 1 && inner.code === "invalid_value") return sum + 0.01;
      return sum + (inner.path.length === 1 && inner.message === "is missing" ? 1 : 0);
    }, 0);
  const inner = bestIssue(issue.errors.reduce((best, branch) => distance(branch) <= distance(best) ? branch : best));
  return { ...inner, path: [...issue.path, ...inner.path] };
}

/** Plain words for the issues that no schema words itself. */
export function plainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing";
  if (issue.code !== "invalid_type") return undefined;
  const names: Record<string, string> = { object: "a mapping of keys", array: "a list", boolean: "true or false" };
  return `${issue.input === null ? "is empty, but " : ""}must be ${names[issue.expected] ?? `a ${issue.expected}`}`;
}
