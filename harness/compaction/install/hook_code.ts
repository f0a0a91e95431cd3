/**
 * The code that `protect` installs: the modules of hook/ and all that they import, as JavaScript. None of them may import
 * a package, since the files must run alone.
 */
import { posix } from "node:path";
import { transform } from "sucrase";

/** By their paths under harness/, with .mjs for .ts. */
type Modules = Readonly<Record<string, string>>;

export type Entry = typeof ENTRIES[number];

const ENTRIES = ["session_start", "pi", "opencode"] as const;
const OWN_IMPORT = /( from ")(\.[^"]+)\.ts"/g;

let packed: (() => Readonly<Record<Entry, Modules>>) | undefined;

/** Called by a bundle's entry point, which has no source files. */
export function useHookCode(source: () => Readonly<Record<Entry, Modules>>): void {
  packed = source;
}

export function allHookCode(): Record<string, Modules> {
  return Object.fromEntries(ENTRIES.map((entry) => [entry, hookCode(entry)]));
}

export function entryPath(entry: Entry): string {
  return `compaction/hook/${entry}.mjs`;
}

export function hookCode(entry: Entry): Modules {
  if (packed) return packed()[entry];
  const modules: Record<string, string> = {};
  const paths = new Set([entryPath(entry)]);
  for (const path of paths) {
    const source = Deno.readTextFileSync(new URL(`../../${path.replace(/\.mjs$/, ".ts")}`, import.meta.url));
    const { code } = transform(source, { transforms: ["typescript"], disableESTransforms: true });
    for (const [, , target] of code.matchAll(OWN_IMPORT)) paths.add(posix.join(posix.dirname(path), `${target}.mjs`));
    modules[path] = code.replace(OWN_IMPORT, '$1$2.mjs"');
  }
  return modules;
}
