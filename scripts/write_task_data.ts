/**
 * Writes the built-in tasks' generated files, for the named scripts in task_data/ or for all of them. Each script's
 * `files()` gives text by its path under tasks/. With --check, writes nothing and fails if a file on disk differs.
 */
import { fileURLToPath } from "node:url";
import { entriesOf, filesOf, writeFiles } from "../harness/sandbox/files.ts";

const tasks = fileURLToPath(new URL("../tasks", import.meta.url));
const scripts = new URL("./task_data/", import.meta.url);
const named = Deno.args.filter((arg) => arg !== "--check").map((name) => `${name}.ts`);
const all = entriesOf(fileURLToPath(scripts)).map(({ name }) => name).filter((name) => name !== "seeded.ts");

for (const name of named.length > 0 ? named : all) {
  const { files }: { files(): Record<string, string> } = await import(new URL(name, scripts).href);
  const texts = files();
  if (!Deno.args.includes("--check")) writeFiles(tasks, filesOf(texts));
  const stale = Object.entries(texts).find(([path, text]) => Deno.readTextFileSync(`${tasks}/${path}`) !== text);
  if (stale) throw new Error(`tasks/${stale[0]} is not what ${name} writes. Run: deno task task-data`);
}
