import { filesOf, writeFiles } from "../sandbox/files.ts";

const made: string[] = [];
addEventListener("unload", () => made.forEach((path) => Deno.removeSync(path, { recursive: true })));

/** A temporary folder with these files, removed when the tests end. */
export function folder(files: Readonly<Record<string, string>> = {}): string {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "harnesslab-" }));
  made.push(path);
  writeFiles(path, filesOf(files));
  return path;
}

export function readLines(path: string): unknown[] {
  return Deno.readTextFileSync(path).split("\n").filter(Boolean).map((line) => JSON.parse(line));
}
