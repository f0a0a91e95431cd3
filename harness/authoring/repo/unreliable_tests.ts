/** Takes a test out of a task that is already written, once another commit has shown that it cannot be relied on. */
import { join } from "node:path";
import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import { statOf } from "../../sandbox/files.ts";

/** What all tasks of one repository know about its tests. */
export interface UnreliableTests {
  has(name: string): boolean;
  add(names: readonly string[]): void;
}

/** Gives the names that it took out. The user's own edits and comments stay. */
export function dropTests(taskFolder: string, names: ReadonlySet<string>): string[] {
  const path = join(taskFolder, "task.yaml");
  if (!statOf(path)) return [];
  const document = parseDocument(Deno.readTextFileSync(path));
  const checks = document.get("checks");
  if (document.errors.length > 0 || !isSeq(checks)) return [];
  const dropped = new Set<string>();
  const nameIn = (item: unknown): string => isScalar(item) ? String(item.value) : "";
  for (const check of [...checks.items]) {
    const tests = isMap(check) && check.get("tests");
    if (!isSeq(tests)) continue;
    for (const name of tests.items.map(nameIn)) if (names.has(name)) dropped.add(name);
    tests.items = tests.items.filter((item) => !names.has(nameIn(item)));
    if (tests.items.length === 0) checks.items = checks.items.filter((other) => other !== check);
  }
  if (dropped.size === 0) return [];
  const unfinished = join(taskFolder, ".task.yaml.new");
  Deno.writeTextFileSync(unfinished, document.toString({ lineWidth: 0 }));
  Deno.renameSync(unfinished, path);
  return [...dropped];
}
