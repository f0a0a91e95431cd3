/** The suites under tasks/: on disk in a checkout, and packed into a module in the binary. */
import { fileURLToPath } from "node:url";
import { entriesOf, type Files, filesOf, readFolder } from "../sandbox/files.ts";

/** The text of each file, by task ("coding/invoice") and path. */
export type Pack = Readonly<Record<string, Readonly<Record<string, string>>>>;

let packed: Pack | undefined;

export function usePack(pack: Pack): void {
  packed = pack;
}

function pathOf(id: string): string {
  return fileURLToPath(new URL(`../../tasks/${id}`, import.meta.url));
}

/** Each built-in task, as "suite/name". */
export function builtInIds(): string[] {
  if (packed) return Object.keys(packed);
  const folders = (id: string): string[] => entriesOf(pathOf(id)).filter((e) => e.isDirectory).map((e) => e.name);
  return folders("").flatMap((suite) => folders(suite).map((name) => `${suite}/${name}`));
}

export function builtInFiles(id: string): Files {
  return packed ? filesOf(packed[id]!) : readFolder(pathOf(id));
}
